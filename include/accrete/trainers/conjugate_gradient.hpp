#pragma once

// Conjugate gradient over all the weights.

#include "accrete/objective/curvature.hpp"
#include "accrete/trainers/detail/descent.hpp"

namespace accrete {

/// Full conjugate gradient: Fletcher-Reeves directions over all weights, with the Taylor learning
/// factor. The error never rises. It works in the user's units, so it wants scaled inputs.
struct ConjugateGradient {
  /// Iterations between restarts; 0 means the number of weights.
  Index restart = 0;
  /// Begin with one OWO, where the loss is squared error.
  bool start_with_owo = true;

  class State;
  State start(Objective& objective) const;
};

class ConjugateGradient::State {
 public:
  State(const ConjugateGradient& settings, Objective& objective)
      : descent_(objective),
        curvature_(objective.problem()),
        period_(settings.restart > 0 ? settings.restart : objective.architecture().size()),
        start_with_owo_(settings.start_with_owo && objective.problem().loss->quadratic),
        direction_(detail::zeros(objective.architecture().size())) {}

  bool step(Point& point) {
    bool solved = false;
    if (descent_.begin(point) && start_with_owo_) {
      OutputSolver solver(descent_.problem());
      solved = descent_.solve_outputs(point, solver);
    }
    const Vector& gradient = descent_.gradient();
    const double energy = detail::dot(gradient, gradient);
    // d ← −g + (‖g‖²/‖g_previous‖²)·d, unless that leads uphill
    turn(until_restart_ > 0 ? detail::ratio(energy, previous_energy_) : 0);
    if (detail::dot(gradient, direction_) >= 0) turn(0);
    previous_energy_ = energy;

    const double factor = curvature_.taylor_factor(point.weights, gradient, direction_);
    const double taken = descent_.reduce_until_better(point, factor, direction_);
    until_restart_ = taken == factor ? until_restart_ - 1 : 0;
    return taken != 0 || solved;
  }

 private:
  void turn(double beta) {
    if (beta == 0) until_restart_ = period_;
    direction_ = beta * direction_ - descent_.gradient();
  }

  detail::Descent descent_;
  LineCurvature curvature_;
  Index period_;
  bool start_with_owo_;
  Vector direction_;
  double previous_energy_ = 0;
  Index until_restart_ = 0;
};

inline ConjugateGradient::State ConjugateGradient::start(Objective& objective) const {
  detail::require(restart >= 0, "ConjugateGradient's restart must be 0 or more, not ", restart);
  return {*this, objective};
}

}  // namespace accrete
