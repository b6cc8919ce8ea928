#pragma once

// The best output weights for given hidden weights.

#include <algorithm>

#include "accrete/kernel/cholesky.hpp"
#include "accrete/objective/basis_sums.hpp"
#include "accrete/objective/slope_gauss_newton.hpp"

namespace accrete {

/// Output weight optimisation: with the hidden weights fixed the cost is quadratic in U.
/// It solves (R + Λ)·ΔUᵀ = Σ a·eᵀ − Λ·Uᵀ for the change, from the residuals e. That keeps its
/// digits when the error is small, and leaves the weights of dependent functions as they are.
class OutputSolver {
 public:
  /// With a `ridge`, the share of each function's energy that resists the change, nothing is
  /// dropped and the solution is smooth in the hidden weights.
  explicit OutputSolver(const Problem& problem, double ridge = 0)
      : problem_(&problem), output_(problem.architecture.output()), ridge_(ridge), sums_(problem) {}

  /// Replaces the output weights by the best ones. Returns an estimate of the new cost.
  double solve(Vector& weights) {
    if (problem_->has_slopes()) return solve_with_slopes(weights);
    sums_.accumulate(weights);
    Vector penalty_slope = detail::zeros(weights.size());
    double cost = sums_.mse() + problem_->penalty.evaluate(weights, &penalty_slope);
    factor();

    const Index size = output_.fan_in();
    const Matrix pulls =
        sums_.correlations() - 0.5 * detail::as_matrix(output_.of(penalty_slope.data()));
    Matrix changes = detail::zeros(output_.units, size);
    Vector ordered = detail::zeros(size);
    for (Index m = 0; m < output_.units; ++m) {
      double* change = detail::panel(changes)[m];
      for (Index b = 0; b < size; ++b)
        ordered[b] = detail::panel(pulls)(m, output_.constant_first(b));
      factor_.solve(ordered.data());
      for (Index b = 0; b < size; ++b) change[output_.constant_first(b)] = ordered[b];
      cost -= detail::dot(change, detail::panel(pulls)[m], size) +
              damping_ * detail::dot(change, change, size);
      sums_.uncentre(change);
    }
    detail::as_matrix(output_.of(weights.data())) += changes;
    return cost;
  }

  /// From now on each solution also minimises damping·‖ΔU‖².
  void damp(double damping) { damping_ = damping; }

 private:
  void steady(Matrix& curvature) const {
    curvature.diagonal().array() = curvature.diagonal().array() * (1 + ridge_) + damping_;
  }
  double tolerance() const { return ridge_ > 0 ? 0 : detail::dependence_tolerance; }

  /// Slopes are linear in U too, so one Gauss-Newton step for that layer solves it.
  double solve_with_slopes(Vector& weights) {
    Problem exact = *problem_;
    exact.precision = Precision::full;
    exact.signs = {};
    Vector gradient;
    const double cost = Objective(exact).gradient(weights, gradient);
    Matrix curvature =
        detail::SlopeGaussNewton(exact, exact.architecture.depth()).at(weights, exact.rows->rows());
    steady(curvature);
    factor_.compute(detail::panel(curvature), tolerance());
    const Vector pull = -0.5 * gradient.tail(output_.size());
    Vector change = pull;
    factor_.solve(change.data());
    weights.tail(output_.size()) += change;
    return cost - detail::dot(change, pull) - damping_ * detail::dot(change, change);
  }

  void factor() {
    Matrix gram = sums_.gram();
    steady(gram);
    const Panel<double> r = detail::panel(gram);
    problem_->penalty.add_curvature(problem_->architecture.depth(), r);
    // The constant goes first, which centres the other functions and drops saturated units.
    Matrix ordered = detail::zeros(r.rows, r.cols);
    for (Index b = 0; b < r.rows; ++b) {
      for (Index c = b; c < r.cols; ++c)
        detail::panel(ordered)(b, c) = r(output_.constant_first(b), output_.constant_first(c));
    }
    factor_.compute(detail::panel(ordered), tolerance());
  }

  const Problem* problem_;
  Layer output_;
  double ridge_;
  double damping_ = 0;
  detail::BasisSums sums_;
  detail::Cholesky factor_;
};

}  // namespace accrete
