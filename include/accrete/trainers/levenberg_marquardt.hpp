#pragma once

#include <algorithm>
#include <optional>

#include "accrete/objective/gauss_newton.hpp"
#include "accrete/train/whitened.hpp"
#include "accrete/trainers/detail/descent.hpp"
#include "accrete/trainers/detail/interpolation.hpp"

namespace accrete {

/// Levenberg-Marquardt on the hidden weights, with the output weights solved at every trial point
/// (variable projection). It works in double on whitened inputs. The error never rises.
///
/// The solve is damped too. Left free, the output weights grow to thousands and nearly cancel, the
/// units crowd together, and the steps that still help become tiny.
///
/// A large network with few values to fit, and no decay, takes its first steps in the space of the
/// values, where they are cheaper.
struct LevenbergMarquardt {
  static constexpr bool least_squares = true;

  /// Scales the first damping.
  double damping = 1;
  /// It refuses a network whose matrices would take more bytes than this.
  double memory_budget = 2e9;

  class State;
  WhitenedState start(Objective& objective) const;

 private:
  class Relay;
};

class LevenbergMarquardt::State {
 public:
  /// The problem should be well scaled. The output weights get `output_share` of the damping, and
  /// the curvature comes from the first `curvature_rows` rows of this process.
  State(double damping, double output_share, Objective& objective, Index curvature_rows)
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
    Vector pull = zeros(point.weights.size());
    add_scaled(pull, -0.5, descent_.gradient());
    const double output_fall = model_.eliminate_outputs(point.weights, pull);
    const auto attempt = [&]() -> std::optional<double> {
      // (S + λ·I)·d = p. If rounding has made that singular, more damping cures it.
      factor_.compute(model_.reduced().slice(frozen, n).columns(frozen, n), 0, damping_);
      if (factor_.rank() < n) return {};
      Vector direction = zeros(model_.size());
      convert(pull.data() + frozen, n, direction.data() + frozen);
      factor_.solve(direction.data() + frozen);

      const double before = point.cost;
      if (!descent_.attempt(point, 1, direction, &solver_)) return {};
      return (before - point.cost) /
             (output_fall + dot(direction, pull) + damping_ * dot(direction, direction));
    };
    return detail::search_damping(damping_, attempt) || solved;
  }

 private:
  detail::Descent descent_;
  OutputSolver solver_;
  GaussNewton model_;
  Cholesky factor_;
  Index curvature_rows_;
  double damping_;
  double output_share_;
};

/// Steps in the space of the values for as long as they help. They cannot part identical units or
/// free saturated ones, so short of an exact fit the steps on the hidden weights have the last
/// word.
class LevenbergMarquardt::Relay {
 public:
  Relay(double damping, Objective& objective) : objective_(&objective), damping_(damping) {
    const Problem& problem = objective.problem();
    if (problem.architecture.output().offset > 512 && detail::Interpolation::can_solve(problem) &&
        detail::Interpolation::is_cheaper(problem))
      in_values_ = AnyState(detail::Interpolation(problem, damping));
  }

  bool step(Point& point) {
    if (in_values_) {
      if (in_values_.step(point)) return true;
      if (point.cost < detail::exact_fit) return false;
      in_values_ = {};
    }
    if (!in_weights_)
      in_weights_ = AnyState(State(damping_, 0.1, *objective_, objective_->problem().rows->rows()));
    return in_weights_.step(point);
  }

 private:
  Objective* objective_;
  double damping_;
  AnyState in_values_;
  AnyState in_weights_;
};

inline WhitenedState LevenbergMarquardt::start(Objective& objective) const {
  detail::require_positive(damping, "LevenbergMarquardt's damping");
  detail::require_memory(GaussNewton::bytes(objective.architecture()), memory_budget,
                         "LevenbergMarquardt", "Lbfgs");
  return {objective.problem(), {.precision = Precision::full}, [&](Objective& white) {
            return AnyState(Relay(0.01 * damping, white));
          }};
}

}  // namespace accrete
