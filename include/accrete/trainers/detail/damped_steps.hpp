#pragma once

// Levenberg-Marquardt's steps on the weights, in the form that suits a problem.

#include <optional>

#include "accrete/objective/slope_gauss_newton.hpp"
#include "accrete/trainers/detail/variable_projection.hpp"

namespace accrete::detail {

/// Each step solves (A + λ·I)·d = −g/2 for all the free weights, with the A of `SlopeGaussNewton`.
class SlopeSteps {
 public:
  SlopeSteps(double damping, Objective& objective, Index curvature_rows)
      : descent_(objective),
        model_(objective.problem()),
        curvature_rows_(curvature_rows),
        damping_(damping) {}

  bool step(Point& point) {
    descent_.begin(point);
    const Index frozen = descent_.problem().frozen;
    const Index n = model_.size() - frozen;
    const Matrix curvature = model_.at(point.weights, curvature_rows_);
    const Vector pull = -0.5 * descent_.gradient();
    return search_damping(damping_, [&]() -> std::optional<double> {
      factor_.compute(panel(curvature).slice(frozen, n).columns(frozen, n), 0, damping_);
      if (factor_.rank() < n) return {};
      Vector direction = pull;
      factor_.solve(direction.data() + frozen);
      const double before = point.cost;
      if (!descent_.attempt(point, 1, direction)) return {};
      return (before - point.cost) / (dot(direction, pull) + damping_ * dot(direction, direction));
    });
  }

 private:
  Descent descent_;
  SlopeGaussNewton model_;
  Cholesky factor_;
  Index curvature_rows_;
  double damping_;
};

/// The arguments are those of `VariableProjection`.
inline AnyState damped_steps(double damping, double output_share, Objective& objective,
                             Index curvature_rows) {
  if (objective.problem().has_slopes())
    return AnyState(SlopeSteps(damping, objective, curvature_rows));
  return AnyState(VariableProjection(damping, output_share, objective, curvature_rows));
}

}  // namespace accrete::detail
