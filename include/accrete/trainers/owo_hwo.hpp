#pragma once

// Whitened gradient steps for the hidden layer, each followed by a solve for the outputs.

#include "accrete/objective/curvature.hpp"
#include "accrete/objective/unit_factors.hpp"
#include "accrete/train/whitened.hpp"
#include "accrete/trainers/detail/descent.hpp"

namespace accrete {

/// Hidden weight optimisation alternating with output weight optimisation. HWO's direction solves
/// D·R_x = G_W, which is the plain gradient once the inputs are whitened, so it runs there.
/// The error never rises.
struct OwoHwo {
  static constexpr bool least_squares = true;

  enum class Factor {
    adaptive,  ///< starts at Z*; halved until the error falls, then multiplied by 1.1
    taylor,    ///< Z* at every iteration
    per_unit,  ///< one Newton factor for each hidden unit
  };

  Factor factor = Factor::per_unit;
  /// Without whitening this is OWO-BP.
  bool whiten = true;

  class State;
  detail::AnyState start(Objective& objective) const;
};

class OwoHwo::State {
 public:
  State(Factor rule, Objective& objective)
      : rule_(rule),
        descent_(objective),
        solver_(objective.problem()),
        curvature_(objective.problem()),
        unit_factors_(objective.problem()) {}

  bool step(Point& point) {
    // OWO comes first: a unit with no output weights has no gradient.
    const bool solved = descent_.begin(point) && descent_.solve_outputs(point, solver_);
    const Index hidden_weights = descent_.problem().architecture.output().offset;
    if (hidden_weights == 0) return solved;

    const Vector& gradient = descent_.gradient();
    Vector direction = detail::zeros(gradient.size());
    direction.head(hidden_weights) = -gradient.head(hidden_weights);
    if (rule_ == Factor::per_unit) {
      unit_factors_.scale(point.weights, gradient, direction);
      factor_ = 1;
    } else if (rule_ == Factor::taylor || factor_ == 0) {
      factor_ = curvature_.taylor_factor(point.weights, gradient, direction);
    }
    factor_ = 1.1 * descent_.reduce_until_better(point, factor_, direction, &solver_);
    return factor_ != 0 || solved;
  }

 private:
  Factor rule_;
  detail::Descent descent_;
  OutputSolver solver_;
  LineCurvature curvature_;
  detail::UnitFactors unit_factors_;
  double factor_ = 0;
};

inline detail::AnyState OwoHwo::start(Objective& objective) const {
  detail::require_one_hidden_layer(objective.architecture(), "OwoHwo");
  const auto start_on = [&](Objective& target) { return detail::AnyState(State(factor, target)); };
  if (!whiten) return start_on(objective);
  return detail::AnyState(WhitenedState(objective.problem(), {}, start_on));
}

}  // namespace accrete
