#pragma once

#include <cmath>

#include "accrete/objective/gauss_newton.hpp"
#include "accrete/train/whitened.hpp"
#include "accrete/trainers/descent.hpp"

namespace accrete {

/// Levenberg-Marquardt on the hidden weights, with the output weights solved at every trial point
/// (variable projection). It works in double on whitened inputs. The error never rises.
struct LevenbergMarquardt {
  static constexpr bool least_squares = true;

  /// The first damping, relative to the mean curvature.
  double damping = 1;
  /// It refuses a network whose matrices would take more bytes than this.
  double memory_budget = 2e9;

  class State;
  ACCRETE_LAZY WhitenedState start(Objective& objective) const;
};

class LevenbergMarquardt::State {
 public:
  /// The curvature comes from the first `curvature_rows` rows of this process.
  ACCRETE_LAZY State(double damping, Objective& objective, Index curvature_rows)
      : descent_(objective),
        solver_(objective.problem(), GaussNewton::ridge),
        model_(objective.problem()),
        curvature_rows_(curvature_rows),
        damping_(damping) {}

  ACCRETE_LAZY bool step(Point& point) {
    const bool solved = descent_.begin(point) && descent_.solve_outputs(point, solver_);
    const Index frozen = descent_.problem().frozen;
    const Index n = model_.size() - frozen;
    if (n == 0) return solved;
    model_.update(point.weights, curvature_rows_);
    const Panel<const double> curvature = model_.reduced().slice(frozen, n).columns(frozen, n);
    if (mean_curvature_ == 0) {
      for (Index k = 0; k < n; ++k)
        mean_curvature_ += std::abs(curvature(k, k)) / static_cast<double>(n);
    }

    for (double growth = 2; growth < 2048; damping_ *= growth, growth *= 2) {
      const double shift = damping_ * mean_curvature_;
      // (S + λ·I)·d = −g/2. If rounding has made that singular, more damping cures it.
      factor_.compute(curvature, 0, shift);
      if (factor_.rank() < n) continue;
      Vector direction = zeros(model_.size());
      add_scaled(direction.data(), -0.5, descent_.gradient().data(), model_.size());
      const Vector pull = direction;
      factor_.solve(direction.data() + frozen);

      const double before = point.cost;
      if (!descent_.attempt(point, 1, direction, &solver_)) continue;
      // Nielsen's rule, from the share of the predicted fall that came true
      const double gain =
          (before - point.cost) / (dot(pull, direction) + shift * dot(direction, direction));
      damping_ *= std::max(1.0 / 3, 1 - std::pow(2 * gain - 1, 3));
      return true;
    }
    return solved;
  }

 private:
  detail::Descent descent_;
  OutputSolver solver_;
  GaussNewton model_;
  Cholesky factor_;
  Index curvature_rows_;
  double damping_;
  double mean_curvature_ = 0;  ///< at the first step
};

template <class>
WhitenedState LevenbergMarquardt::start(Objective& objective) const {
  detail::require_positive(damping, "LevenbergMarquardt's damping");
  detail::require_memory(GaussNewton::bytes(objective.architecture()), memory_budget,
                         "LevenbergMarquardt", "Lbfgs");
  return {objective.problem(), precision_table<double>, [&](Objective& white) {
            return AnyState(State(damping, white, white.problem().rows->rows()));
          }};
}

}  // namespace accrete
