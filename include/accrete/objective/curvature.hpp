#pragma once

// The cost's curvature along a direction, and the step length that it suggests.

#include "accrete/objective/objective.hpp"

namespace accrete {

/// The cost's second derivative along a line, in the Gauss-Newton form, which is never negative.
class LineCurvature {
 public:
  explicit LineCurvature(const Problem& problem) : problem_(&problem), pass_(problem, {{}, 2}) {}

  double operator()(const Vector& weights, const Vector& direction) {
    if (problem_->has_slopes()) return with_slopes(weights, direction);
    pass_.reduce([&](Signals<double>& block, Sums<double>& sums) {
      block.forward(weights.data());
      block.tangent(weights.data(), direction.data());
      sums.scalar(0) += problem_->loss->curvature(block);
      sums.scalar(1) += block.total_weight();
    });
    return from_sums(pass_.scalar(0), pass_.scalar(1), direction);
  }

  /// The Taylor learning factor Z* = −cost′(0)/cost″(0).
  double taylor_factor(const Vector& weights, const Vector& gradient, const Vector& direction) {
    return detail::ratio(-detail::dot(gradient, direction), (*this)(weights, direction));
  }

 private:
  /// 2·‖J·d‖², as the mean over the rows.
  double with_slopes(const Vector& weights, const Vector& direction) const {
    const Index size = weights.size();
    Pass<double, detail::SlopeSignals<double>> pass(*problem_, {{}, 2}, size + 1);
    pass.reduce([&](detail::SlopeSignals<double>& block, Sums<double>& sums) {
      block.forward(weights.data());
      const Panel<double> rates = block.spare(size, 1);
      block.for_each_jacobian(weights.data(), 0, block.spare(0, size), [&] {
        detail::multiply(rates, detail::panel(direction.data(), 1, size), block.spare(0, size));
        sums.scalar(0) += detail::sum_of_products<double>(rates, rates);
      });
      sums.scalar(1) += block.total_weight();
    });
    return from_sums(pass.scalar(0), pass.scalar(1), direction);
  }

  double from_sums(double energy, double total_weight, const Vector& direction) const {
    return 2 * (energy / problem_->divisor(total_weight) + problem_->penalty.evaluate(direction));
  }

  const Problem* problem_;
  Pass<double> pass_;
};

}  // namespace accrete
