#pragma once

// Fits the ellipsoids of a domain to the training data.

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/kernel/cholesky.hpp"
#include "accrete/model/calibration.hpp"
#include "accrete/model/domain.hpp"

namespace accrete::detail {

/// Covers points, a column each, with ellipsoids: a Gaussian mixture with hard assignments.
class EllipsoidCover {
 public:
  explicit EllipsoidCover(Panel<const double> points) : points_(points), width_(points.rows) {
    const auto count = static_cast<double>(points.cols);
    // With few points for their dimension, a covariance's thin directions are accidents.
    floor_ = 1e-4 + std::pow(static_cast<double>(width_) / count, 2) / 4;
    scatter(first_indices(points.cols), overall_);
  }

  Matrix shapes(Index ellipsoids, Random& random) const {
    Clusters clusters = seed_clusters(ellipsoids, random);
    for (int round = 0;; ++round) {
      Matrix result(std::ssize(clusters) * width_, width_ + 1);
      Vector sizes(std::ssize(clusters));
      for (Index k = 0; k < sizes.size(); ++k)
        sizes[k] = fit(clusters[k], panel(result).slice(k * width_, width_));
      if (round == 10 || clusters.size() == 1) return result;
      clusters = assign(result, sizes);
    }
  }

 private:
  /// The members of each. None is empty.
  using Clusters = std::vector<std::vector<Index>>;

  /// The members' mean, and the sums of their squares about it.
  Vector scatter(const std::vector<Index>& members, Matrix& sums) const {
    Buffer<double> centred(std::ssize(members), width_);
    Vector mean = zeros(width_);
    const Panel<double> rows = centred.view();
    for (Index r = 0; r < rows.rows; ++r) {
      copy(points_.columns(members[r], 1).transposed(), rows.row(r));
      add_scaled(mean.data(), 1 / static_cast<double>(rows.rows), rows[r], width_);
    }
    for (Index r = 0; r < rows.rows; ++r) add_scaled(rows[r], -1, mean.data(), width_);
    sums = product(rows.transposed(), rows);
    return mean;
  }

  /// Writes one ellipsoid, and returns the logarithm of its volume squared.
  double fit(const std::vector<Index>& members, Panel<double> shape) const {
    Matrix covariance;
    const Vector mean = scatter(members, covariance);
    // Shrunk a little towards the shape of the whole, for the sake of clusters of a point or two
    const double prior = 0.005 * static_cast<double>(width_);
    covariance = (covariance + prior / static_cast<double>(points_.cols) * overall_) /
                 (static_cast<double>(members.size()) + prior);
    const Buffer<double> lower = Cholesky(panel(covariance), 0, floor_).inverse_factor();
    copy(lower.view(), shape.columns(0, width_));
    double log_volume = 0;
    for (Index r = 0; r < width_; ++r) {
      shape(r, width_) = -dot(shape[r], mean.data(), width_);
      log_volume -= 2 * std::log(shape(r, r));
    }
    return log_volume;
  }

  Clusters assign(const Matrix& shapes, const Vector& log_volumes) const {
    DomainMeter<double> meter(panel(shapes), 1, block_rows);
    Clusters clusters(log_volumes.size());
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
    std::erase_if(clusters, [](const std::vector<Index>& cluster) { return cluster.empty(); });
    return clusters;
  }

  /// Each point joins the nearest of a few that are drawn at random.
  Clusters seed_clusters(Index count, Random& random) const {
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

/// Of some points, a column each.
inline std::vector<double> distances_from(const Domain& domain, Panel<const double> points) {
  DomainMeter<double> meter(panel(domain.shapes), domain.threshold, block_rows);
  std::vector<double> distances;
  for (Index first = 0; first < points.cols; first += block_rows) {
    meter.measure(points.columns(first, std::min(block_rows, points.cols - first)));
    distances.insert(distances.end(), meter.distances().data,
                     meter.distances().data + meter.distances().cols);
  }
  return distances;
}

inline std::vector<double> sorted_distances(const Domain& domain, Panel<const double> points) {
  std::vector<double> distances = distances_from(domain, points);
  std::sort(distances.begin(), distances.end());
  return distances;
}

/// The numbers that a domain's shapes may usually hold: few beside the networks' weights.
inline constexpr Index domain_numbers = 2048;

/// Learns the domain from a fair sample of its features, a pattern per column. The ellipsoids are
/// fitted to two thirds of it, and the rest set a threshold that one ordinary row in 300 passes.
inline Domain learn_domain(std::vector<Feature> features, Panel<const double> sample,
                           Index numbers = domain_numbers) {
  if (features.empty() || sample.cols < 3) return {};
  const Index width = sample.rows;
  const Index fitted = std::min<Index>(sample.cols * 2 / 3, 2048);
  // Each needs a few points for every dimension.
  const Index ellipsoids =
      std::clamp<Index>(std::min(fitted / (4 * width + 10), numbers / (width * width)), 1, 12);
  Random random(1);
  Domain domain{std::move(features),
                EllipsoidCover(sample.columns(0, fitted)).shapes(ellipsoids, random)};
  const std::vector<double> distances =
      sorted_distances(domain, sample.columns(fitted, sample.cols - fitted));
  const double margin = 1.1 + 30 / static_cast<double>(distances.size());
  domain.threshold = std::max(1.0, margin * std::pow(quantile(distances, 0.995), 2));
  return domain;
}

/// Adds ellipsoids for new points, a column each, if over one in twenty is far from the old ones.
/// It takes a dozen points to the dimension for them to say where else data may lie.
inline void extend_domain(Domain& domain, Panel<const double> points) {
  if (points.cols < 12 * domain.width() || domain.features.empty() ||
      is_near(quantile(sorted_distances(domain, points), 0.95)))
    return;
  const Domain fresh = learn_domain(domain.features, points);
  Matrix shapes(domain.shapes.rows() + fresh.shapes.rows(), domain.shapes.cols());
  shapes << domain.shapes, std::sqrt(domain.threshold / fresh.threshold) * fresh.shapes;
  // The smooth minimum rises with the number of ellipsoids, by up to this much.
  domain.threshold +=
      2 * std::log(static_cast<double>(shapes.rows()) /
                   static_cast<double>(std::min(domain.shapes.rows(), fresh.shapes.rows())));
  domain.shapes = std::move(shapes);
}

}  // namespace accrete::detail
