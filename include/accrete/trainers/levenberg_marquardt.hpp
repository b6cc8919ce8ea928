#pragma once

// Damped Gauss-Newton steps for squared error.

#include "accrete/train/whitened.hpp"
#include "accrete/trainers/detail/damped_steps.hpp"
#include "accrete/trainers/detail/interpolation.hpp"

namespace accrete {

/// Levenberg-Marquardt on the hidden weights, with the output weights solved at every trial point
/// (variable projection). It works in double on whitened inputs. The error never rises.
///
/// The solve is damped too. Left free, the output weights grow to thousands and nearly cancel, the
/// units crowd together, and the steps that still help become tiny.
///
/// A large network with few values to fit, and no decay, takes its first steps in the space of the
/// values, where they are cheaper. With derivatives, it steps on all the weights at once.
struct LevenbergMarquardt {
  static constexpr bool least_squares = true;

  /// Scales the first damping.
  double damping = 1;
  /// It refuses a network whose matrices would take more bytes than this.
  double memory_budget = 2e9;

  using State = detail::VariableProjection;
  WhitenedState start(Objective& objective) const;

 private:
  class TwoStages;
};

/// Steps in the space of the values for as long as they help. They cannot part identical units or
/// free saturated ones, so short of an exact fit the steps on the hidden weights have the last
/// word.
class LevenbergMarquardt::TwoStages {
 public:
  TwoStages(double damping, Objective& objective) : objective_(&objective), damping_(damping) {
    const Problem& problem = objective.problem();
    if (problem.architecture.output().offset > few_hidden_weights &&
        detail::Interpolation::can_solve(problem) && detail::Interpolation::is_cheaper(problem))
      in_values_ = detail::AnyState(detail::Interpolation(problem, damping));
  }

  bool step(Point& point) {
    if (in_values_) {
      if (in_values_.step(point)) return true;
      if (point.cost < detail::exact_fit) return false;
      in_values_ = {};
    }
    if (!in_weights_)
      in_weights_ = detail::damped_steps(damping_, output_share, *objective_,
                                         objective_->problem().rows->rows());
    return in_weights_.step(point);
  }

 private:
  /// Up to this many, steps on the hidden weights are cheap enough as they are.
  static constexpr Index few_hidden_weights = 512;
  /// The output weights' part of the damping; empirical.
  static constexpr double output_share = 0.1;

  Objective* objective_;
  double damping_;
  detail::AnyState in_values_;
  detail::AnyState in_weights_;
};

inline WhitenedState LevenbergMarquardt::start(Objective& objective) const {
  detail::require_positive(damping, "LevenbergMarquardt's damping");
  detail::require_memory(GaussNewton::bytes(objective.architecture()), memory_budget,
                         "LevenbergMarquardt", "Lbfgs");
  // On a whitened problem the curvatures are near 1, and λ starts at a hundredth of that.
  return {objective.problem(), {.precision = Precision::full}, [&](Objective& white) {
            return detail::AnyState(TwoStages(0.01 * damping, white));
          }};
}

}  // namespace accrete
