#pragma once

// Levenberg-Marquardt's steps in the space of the values.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "accrete/objective/tangent_kernel.hpp"
#include "accrete/train/trainer.hpp"
#include "accrete/trainers/detail/damping.hpp"

namespace accrete::detail {

/// Of a well-scaled cost below this, only rounding is left.
inline constexpr double exact_fit = 1e-24;

/// Levenberg-Marquardt for a network with about as many weights as values to fit, or more. The step
/// (JᵀJ + λ·I)⁻¹·Jᵀe equals Jᵀ·(K + λ·I)⁻¹·e, so its cost follows the values, not the weights.
class Interpolation {
 public:
  static bool can_solve(const Problem& problem) {
    return problem.loss->quadratic && problem.penalty.empty() && !problem.has_slopes();
  }

  /// Whether its steps cost less than those on the hidden weights, which serve all outputs at once.
  static bool is_cheaper(const Problem& problem) {
    return 3 * problem.values() <= 2 * (problem.architecture.output().offset - problem.frozen);
  }

  /// The problem should be well scaled.
  Interpolation(const Problem& problem, double damping)
      : kernel_(problem, output_scale), output_(problem.architecture.output()), damping_(damping) {}

  bool step(Point& point) {
    const bool shrunk = residuals_.size() == 0 && begin(point);
    kernel_.update(point.weights);
    damping_ = std::max(damping_, 1e-18);  // any less is lost in K's rounding
    return search_damping(damping_, [&] { return attempt(point); }) || shrunk;
  }

 private:
  /// Small output weights round less, and keep the units apart.
  static constexpr double output_scale = 0.03;
  /// A step is corrected at most so often, and only until this share of its predicted fall has come
  /// true. Both are empirical.
  static constexpr int corrections = 3;
  static constexpr double enough_gain = 0.6;

  /// Output weights that do far worse than none are shrunk, or the hidden units would saturate in
  /// making up for them. Zero would not do: they may be all that tells twins apart.
  bool begin(Point& point) {
    Vector without_outputs = point.weights;
    without_outputs.tail(output_.size()).setZero();
    const Vector targets = kernel_.residuals(without_outputs);
    const bool far_off = point.cost > 2 * dot(targets, targets);
    // The outputs are left about a tenth as large as the targets.
    if (far_off)
      point.weights.tail(output_.size()) *= 0.1 * std::sqrt(dot(targets, targets) / point.cost);
    residuals_ = kernel_.residuals(point.weights);
    if (far_off) point.cost = dot(residuals_, residuals_);
    return far_off;
  }

  /// A step along a curved valley lands beside it. Each correction takes the residuals found there
  /// back through the same J and factor, for the price of one pass.
  std::optional<double> attempt(Point& point) {
    factor_.compute(kernel_.matrix(), 0, damping_);
    if (factor_.rank() < kernel_.size()) return {};
    const double before = dot(residuals_, residuals_);
    double predicted = 0;
    Vector shares = zeros(kernel_.size());
    Point best{point.weights};
    Vector residuals = residuals_;
    for (int round = 0; round <= corrections; ++round) {
      // The step is Jᵀ·α, and leaves the residuals λ·α where the network is linear.
      Vector change = residuals - damping_ * shares;
      factor_.solve(change.data());
      shares += change;
      if (round == 0) predicted = before - damping_ * damping_ * dot(shares, shares);
      Vector weights = best.weights;
      kernel_.pull(change, weights);
      Vector next = kernel_.residuals(weights);
      if (!improves(dot(next, next), best.cost)) break;
      best = {std::move(weights), dot(next, next)};
      residuals = std::move(next);
      if (before - best.cost > enough_gain * predicted) break;
    }
    if (!improves(best.cost, std::min(before, point.cost))) return {};
    point = std::move(best);
    residuals_ = std::move(residuals);
    return std::max(0.0, ratio(before - point.cost, predicted));
  }

  TangentKernel kernel_;
  Layer output_;
  Cholesky factor_;
  Vector residuals_;
  double damping_;
};

}  // namespace accrete::detail
