#pragma once

// The domain stage: how far a pattern lies from the training data.

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/model/features.hpp"

namespace accrete {

/// A few ellipsoids in D features u. With d_k = ‖rows k·D to (k + 1)·D of shapes, times [u; 1]‖²
/// for each of the K ellipsoids,
///
///     distance = √(−2·log(Σ_k exp(−d_k/2)/K) / threshold),
///
/// a smooth minimum, and a point is far from the data unless that is at most 1.
struct Domain {
  std::vector<Feature> features = {};  ///< if none, the distance is 0
  Matrix shapes = {};
  double threshold = 1;

  Index width() const { return std::ssize(features); }
  Index ellipsoids() const { return features.empty() ? 0 : shapes.rows() / width(); }

  /// exp(−d/2) over its largest value, that for the `least` d. Smaller shares are lost in the sum.
  template <class P>
  ACCRETE_INLINE static P closeness(const P& d, const P& least) {
    return exp(greater(0.5 * (least - d), -40));
  }

  /// For a number or a pack.
  template <class Number>
  ACCRETE_INLINE static Number distance(const Number& least, const Number& mean_closeness,
                                        double threshold) {
    using std::log, std::sqrt;
    return sqrt((least - 2 * log(mean_closeness)) / Number(threshold));
  }
};

namespace detail {

/// A distance that has overflowed to NaN is far too.
inline bool is_near(double distance) noexcept { return is_finite(distance) && distance <= 1; }

/// The status of a pattern whose inputs, one by one, have the given one.
inline Status at_distance(Status of_inputs, double distance) noexcept {
  return of_inputs.ok() && !is_near(distance) ? Status{Trust::far_from_data} : of_inputs;
}

/// Measures a `Domain`'s distance for blocks of its features, a pattern per column.
template <Real T>
class DomainMeter {
 public:
  /// `shapes` is the domain's matrix in this precision.
  DomainMeter(Panel<const T> shapes, double threshold, Index capacity)
      : shapes_(shapes),
        threshold_(threshold),
        width_(std::max<Index>(shapes.cols - 1, 0)),
        ellipsoids_(width_ > 0 ? shapes.rows / width_ : 0),
        memory_(2 * width_ + 2 + ellipsoids_, capacity) {
    fill_packs(memory_.view().row(width_), 1);
  }

  void measure(Panel<const double> features) noexcept {
    count_ = features.cols;
    if (width_ == 0) return;
    for (Index i = 0; i < width_; ++i) convert(features[i], count_, point()[i]);
    const Panel<T> d = energies();
    for (Index k = 0; k < d.rows; ++k) column_energies(offsets(k), d.row(k));
    dispatch<T>([&]<class P>() ACCRETE_KERNEL {
      for (Index c = 0; c < count_; c += P::lanes) {
        P least = P::load(d[0] + c);
        for (Index k = 1; k < d.rows; ++k) least = lesser(least, P::load(d[k] + c));
        P sum = 0;
        for (Index k = 0; k < d.rows; ++k) sum = sum + Domain::closeness(P::load(d[k] + c), least);
        Domain::distance(least, sum / d.rows, threshold_).store(distances().data + c);
      }
    });
  }

  Panel<T> distances() { return rows(2 * width_ + 1, 1); }
  /// d_k, a row for each ellipsoid.
  Panel<T> energies() { return rows(2 * width_ + 2, ellipsoids_); }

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

  Panel<const T> shapes_;
  double threshold_;
  Index width_;
  Index ellipsoids_;
  Index count_ = 0;
  Buffer<T> memory_;
};

}  // namespace detail
}  // namespace accrete
