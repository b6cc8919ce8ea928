#pragma once

// Gradient descent at a constant rate.

#include <optional>

#include "accrete/objective/moments.hpp"
#include "accrete/train/trainer.hpp"

namespace accrete {

/// Backpropagation with a constant learning factor: weights += Z·G, where G is the downhill
/// gradient of half the squared error summed over patterns. The error may rise.
struct Backprop {
  /// Z. By default one that is stable for the output layer, whatever the inputs' units.
  std::optional<double> rate = {};
  /// Update after every pattern, in row order. An iteration is then one epoch.
  bool per_pattern = false;

  class State;
  State start(Objective& objective) const;
};

class Backprop::State {
 public:
  State(const Backprop& settings, Objective& objective)
      : settings_(settings), objective_(&objective) {
    if (settings.rate) return;
    const detail::Moments inputs = detail::input_moments(
        objective.problem().rows, detail::Order::variances, objective.problem().threads);
    energy_ = detail::dot(inputs.mean, inputs.mean) +
              detail::dot(inputs.variance, detail::filled(inputs.mean.size(), 1)) +
              static_cast<double>(objective.architecture().output().from_units) + 1;
  }

  bool step(Point& point) {
    if (settings_.per_pattern) {
      for (Index row = 0; row < objective_->problem().rows->rows(); ++row) {
        objective_->use_rows({row, 1});
        objective_->gradient(point.weights, gradient_);
        descend(point.weights);
      }
      objective_->use_all_rows();
      point.cost = objective_->cost(point.weights);
    } else {
      if (gradient_.size() == 0) objective_->gradient(point.weights, gradient_);
      descend(point.weights);
      point.cost = objective_->gradient(point.weights, gradient_);
    }
    return true;
  }

 private:
  /// The objective's gradient is that of the mean, so G = −(divisor/2)·gradient.
  void descend(Vector& weights) const {
    const double patterns = objective_->total_weight();
    // A single pattern may have several times the mean energy, so its step is a fifth as long.
    const double stable = settings_.per_pattern ? 0.2 / energy_ : 1 / (energy_ * patterns);
    const double factor = settings_.rate.value_or(stable);
    weights -= factor * objective_->problem().divisor(patterns) / 2 * gradient_;
  }

  Backprop settings_;
  Objective* objective_;
  Vector gradient_;
  double energy_ = 0;  ///< the mean of ‖basis‖², which bounds the curvature per pattern
};

inline Backprop::State Backprop::start(Objective& objective) const {
  if (rate) detail::require_positive(*rate, "Backprop's rate");
  detail::require(!per_pattern || objective.problem().rows->team().size() == 1,
                  "per-pattern backpropagation is sequential and cannot run on several ranks");
  return {*this, objective};
}

}  // namespace accrete
