#pragma once

// The cost's curvature along a direction, and the step length that it suggests.

#include "accrete/objective/pass.hpp"

namespace accrete {

/// The cost's second derivative along a line, in the Gauss-Newton form, which is never negative.
class LineCurvature {
 public:
  explicit LineCurvature(const Problem& problem) : problem_(&problem), pass_(problem, {{}, 2}) {}

  double operator()(const Vector& weights, const Vector& direction) {
    pass_.reduce([&](Signals<double>& block, Sums<double>& sums) {
      block.forward(weights.data());
      block.tangent(weights.data(), direction.data());
      sums.scalar(0) += problem_->loss->curvature(block);
      sums.scalar(1) += block.total_weight();
    });
    return 2 * (pass_.scalar(0) / problem_->divisor(pass_.scalar(1)) +
                problem_->penalty.evaluate(direction));
  }

  /// The Taylor learning factor Z* = −cost′(0)/cost″(0).
  double taylor_factor(const Vector& weights, const Vector& gradient, const Vector& direction) {
    return detail::ratio(-detail::dot(gradient, direction), (*this)(weights, direction));
  }

 private:
  const Problem* problem_;
  Pass<double> pass_;
};

}  // namespace accrete
