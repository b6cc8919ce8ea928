#pragma once

// Levenberg-Marquardt's steps on the hidden weights.

#include <algorithm>
#include <optional>

#include "accrete/objective/gauss_newton.hpp"
#include "accrete/trainers/detail/damping.hpp"
#include "accrete/trainers/detail/descent.hpp"

namespace accrete::detail {

/// Each step solves (S + λ·I)·d = p for the hidden weights, with the S and p of `GaussNewton`, and
/// then solves for the output weights at the trial point.
class VariableProjection {
 public:
  /// The problem should be well scaled. The output weights get `output_share` of the damping, and
  /// the curvature comes from the first `curvature_rows` rows of this process.
  VariableProjection(double damping, double output_share, Objective& objective,
                     Index curvature_rows)
      : descent_(objective),
        solver_(objective.problem(), GaussNewton::ridge),
        model_(objective.problem()),
        curvature_rows_(curvature_rows),
        damping_(damping),
        output_share_(output_share) {}

  bool step(Point& point) {
    const Index frozen = descent_.problem().frozen;
    const Index n = model_.size() - frozen;
    const double output_damping = n > 0 ? std::min(output_share_ * damping_, 1.0) : 0;
    solver_.damp(output_damping);
    const bool solved = descent_.begin(point) && descent_.solve_outputs(point, solver_);
    if (n == 0) return solved;

    model_.update(point.weights, curvature_rows_, output_damping);
    Vector pull = -0.5 * descent_.gradient();
    const double output_fall = model_.eliminate_outputs(point.weights, pull);
    const auto attempt = [&]() -> std::optional<double> {
      // (S + λ·I)·d = p. If rounding has made that singular, more damping cures it.
      factor_.compute(model_.reduced().slice(frozen, n).columns(frozen, n), 0, damping_);
      if (factor_.rank() < n) return {};
      Vector direction = zeros(model_.size());
      direction.tail(n) = pull.segment(frozen, n);
      factor_.solve(direction.data() + frozen);

      // The gain is the fall over the one that the model predicts, which is dᵀ·(p + λ·d).
      const double before = point.cost;
      if (!descent_.attempt(point, 1, direction, &solver_)) return {};
      return (before - point.cost) /
             (output_fall + dot(direction, pull) + damping_ * dot(direction, direction));
    };
    return search_damping(damping_, attempt) || solved;
  }

 private:
  Descent descent_;
  OutputSolver solver_;
  GaussNewton model_;
  Cholesky factor_;
  Index curvature_rows_;
  double damping_;
  double output_share_;
};

}  // namespace accrete::detail
