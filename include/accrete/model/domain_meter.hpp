#pragma once

#include "accrete/model/parts.hpp"

namespace accrete::detail {

/// Measures a `Domain`'s distance for blocks of features, a pattern per column.
template <Real T>
class DomainMeter {
 public:
  /// `shapes` is the domain's matrix in this precision.
  DomainMeter(const Domain& domain, Panel<const T> shapes, Index capacity)
      : domain_(&domain),
        shapes_(shapes),
        width_(std::ssize(domain.features)),
        memory_(2 * width_ + 2 + domain.ellipsoids(), capacity) {
    map(memory_.view().row(width_), [] { return 1; });
  }

  void measure(Panel<const double> features) noexcept {
    using P = Pack<T>;
    count_ = features.cols;
    if (width_ == 0) return;
    for (Index i = 0; i < width_; ++i)
      convert(features[domain_->features[static_cast<std::size_t>(i)]], count_, point()[i]);
    const Panel<T> d = energies();
    for (Index k = 0; k < d.rows; ++k) column_energies(offsets(k), d.row(k));
    for (Index c = 0; c < count_; c += P::lanes) {
      P least = P::load(d[0] + c);
      for (Index k = 1; k < d.rows; ++k) least = lesser(least, P::load(d[k] + c));
      P sum = 0;
      for (Index k = 0; k < d.rows; ++k)
        sum = sum + exp(greater(0.5 * (least - P::load(d[k] + c)), -40));
      sqrt(greater(least - 2 * log(sum / d.rows), 0) / domain_->threshold)
          .store(distances().data + c);
    }
  }

  Panel<T> distances() { return rows(2 * width_ + 1, 1); }
  /// d_k, a row for each ellipsoid.
  Panel<T> energies() { return rows(2 * width_ + 2, domain_->ellipsoids()); }

  /// Adds the derivatives of the first pattern's distance to an entry for each feature.
  void add_gradient(double* gradient) noexcept {
    const double distance = distances()(0, 0);
    double least = huge;
    for (Index k = 0; k < domain_->ellipsoids(); ++k)
      least = std::min<double>(least, energies()(k, 0));
    double total = 0;
    const auto closeness = [&](Index k) { return std::exp((least - energies()(k, 0)) / 2); };
    for (Index k = 0; k < domain_->ellipsoids(); ++k) total += closeness(k);
    for (Index k = 0; k < domain_->ellipsoids(); ++k) {
      const double factor = ratio(closeness(k), total * distance * domain_->threshold);
      const Panel<T> z = offsets(k);
      for (Index r = 0; r < width_; ++r) {
        for (Index i = 0; i < width_; ++i)
          gradient[domain_->features[static_cast<std::size_t>(i)]] +=
              factor * z(r, 0) * shapes_(k * width_ + r, i);
      }
    }
  }

 private:
  Panel<T> rows(Index first, Index count) {
    return memory_.view().slice(first, count).columns(0, count_);
  }
  Panel<T> point() { return rows(0, width_ + 1); }

  /// The patterns in the coordinates in which ellipsoid k is the unit ball.
  Panel<T> offsets(Index k) {
    multiply(rows(width_ + 1, width_), shapes_.slice(k * width_, width_), point());
    return rows(width_ + 1, width_);
  }

  const Domain* domain_;
  Panel<const T> shapes_;
  Index width_;
  Index count_ = 0;
  Buffer<T> memory_;
};

}  // namespace accrete::detail
