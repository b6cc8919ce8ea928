#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/core/list.hpp"
#include "accrete/kernel/cholesky.hpp"
#include "accrete/model/domain_meter.hpp"

namespace accrete::detail {

/// Covers points, a column each, with ellipsoids: a Gaussian mixture with hard assignments.
class EllipsoidCover {
 public:
  ACCRETE_LAZY explicit EllipsoidCover(Panel<const double> points)
      : points_(points), width_(points.rows) {
    const auto count = static_cast<double>(points.cols);
    // With few points for their dimension, a covariance's thin directions are accidents.
    floor_ = 1e-4 + std::pow(static_cast<double>(width_) / count, 2) / 4;
    scatter(first_indices(points.cols), overall_);
  }

  ACCRETE_LAZY Matrix shapes(Index ellipsoids, Random& random) const {
    Clusters clusters = seed_clusters(ellipsoids, random);
    for (int round = 0;; ++round) {
      Matrix result(clusters.size() * width_, width_ + 1);
      Vector sizes(clusters.size());
      for (Index k = 0; k < sizes.size(); ++k)
        sizes[k] = fit(clusters[k], panel(result).slice(k * width_, width_));
      if (round == 10 || clusters.size() == 1) return result;
      clusters = assign(result, sizes);
    }
  }

 private:
  /// The members of each. None is empty.
  using Clusters = List<std::vector<Index>>;

  /// The members' mean, and the sums of their squares about it.
  ACCRETE_LAZY Vector scatter(const std::vector<Index>& members, Matrix& sums) const {
    Buffer<double> centred(std::ssize(members), width_);
    Vector mean = zeros(width_);
    const Panel<double> rows = centred.view();
    for (Index r = 0; r < rows.rows; ++r) {
      copy(points_.columns(members.data()[r], 1).transposed(), rows.row(r));
      add_scaled(mean.data(), 1 / static_cast<double>(rows.rows), rows[r], width_);
    }
    for (Index r = 0; r < rows.rows; ++r) add_scaled(rows[r], -1, mean.data(), width_);
    sums = product(rows.transposed(), rows);
    return mean;
  }

  /// Writes one ellipsoid, and returns the logarithm of its volume squared.
  ACCRETE_LAZY double fit(const std::vector<Index>& members, Panel<double> shape) const {
    Matrix covariance;
    const Vector mean = scatter(members, covariance);
    // Shrunk a little towards the shape of the whole, for the sake of clusters of a point or two
    const double prior = 0.005 * static_cast<double>(width_);
    add_scaled(covariance.data(), prior / static_cast<double>(points_.cols), overall_.data(),
               overall_.size());
    for (Index k = 0; k < covariance.size(); ++k)
      covariance.data()[k] /= static_cast<double>(members.size()) + prior;
    const Buffer<double> lower = Cholesky(panel(covariance), 0, floor_).inverse_factor();
    copy(lower.view(), shape.columns(0, width_));
    double log_volume = 0;
    for (Index r = 0; r < width_; ++r) {
      shape(r, width_) = -dot(shape[r], mean.data(), width_);
      log_volume -= 2 * std::log(shape(r, r));
    }
    return log_volume;
  }

  ACCRETE_LAZY Clusters assign(const Matrix& shapes, const Vector& log_volumes) const {
    const Domain domain{first_indices(width_), shapes};
    DomainMeter<double> meter(domain, panel(shapes), block_rows);
    Clusters clusters = Clusters::of(log_volumes.size());
    for (Index first = 0; first < points_.cols; first += block_rows) {
      meter.measure(points_.columns(first, std::min(block_rows, points_.cols - first)));
      const Panel<double> d = meter.energies();
      for (Index p = 0; p < d.cols; ++p) {
        Index best = 0;
        for (Index k = 1; k < d.rows; ++k)
          best = d(k, p) + log_volumes[k] < d(best, p) + log_volumes[best] ? k : best;
        clusters[best].push_back(first + p);
      }
    }
    Clusters occupied(clusters.size());
    for (std::vector<Index>& cluster : clusters) {
      if (!cluster.empty()) occupied.add(std::move(cluster));
    }
    return occupied;
  }

  /// Each point joins the nearest of a few that are drawn at random.
  ACCRETE_LAZY Clusters seed_clusters(Index count, Random& random) const {
    Matrix spheres = zeros(count * width_, width_ + 1);
    for (Index k = 0; k < count; ++k) {
      const Index centre = random.below(points_.cols);
      for (Index i = 0; i < width_; ++i) {
        spheres(k * width_ + i, i) = 1;
        spheres(k * width_ + i, width_) = -points_(i, centre);
      }
    }
    return assign(spheres, zeros(count));
  }

  Panel<const double> points_;
  Index width_;
  double floor_;
  Matrix overall_;
};

/// Learns the domain from a fair sample of features, a pattern per column. The ellipsoids are
/// fitted to two thirds of it, and the rest set a threshold that one ordinary row in 300 passes.
ACCRETE_LAZY Domain learn_domain(Panel<const double> sample, std::vector<Index> features) {
  if (features.empty() || sample.cols < 3) return {};
  Domain domain{std::move(features)};
  const Index width = std::ssize(domain.features);
  const Index fitted = std::min<Index>(sample.cols * 2 / 3, 2048);
  Matrix points(width, fitted);
  for (Index i = 0; i < width; ++i)
    copy(sample.row(domain.features.data()[i]).columns(0, fitted), panel(points).row(i));
  const Index ellipsoids =
      std::clamp<Index>(std::min(fitted / (4 * width + 10), 2048 / (width * width)), 1, 12);
  Random random(1);
  domain.shapes = EllipsoidCover(panel(points)).shapes(ellipsoids, random);

  DomainMeter<double> meter(domain, panel(domain.shapes), block_rows);
  std::vector<double> distances(static_cast<std::size_t>(sample.cols - fitted));
  for (Index first = fitted; first < sample.cols; first += block_rows) {
    meter.measure(sample.columns(first, std::min(block_rows, sample.cols - first)));
    convert(meter.distances().data, meter.distances().cols, distances.data() + first - fitted);
  }
  std::sort(distances.begin(), distances.end());
  const double margin = 1.1 + 30 / static_cast<double>(distances.size());
  domain.threshold = std::max(1.0, margin * std::pow(quantile(distances, 0.995), 2));
  return domain;
}

}  // namespace accrete::detail
