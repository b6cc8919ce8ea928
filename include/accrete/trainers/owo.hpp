#pragma once

// Output weight optimisation: a linear solve for the last layer.

#include "accrete/trainers/detail/descent.hpp"

namespace accrete {

/// Output weight optimisation alone, at any depth. One iteration solves it; a second can only
/// refine the rounding.
struct Owo {
  static constexpr bool least_squares = true;

  class State {
   public:
    explicit State(Objective& objective) : descent_(objective), solver_(objective.problem()) {}

    bool step(Point& point) {
      descent_.begin(point);
      ++solves_;
      return solves_ <= 2 && descent_.solve_outputs(point, solver_);
    }

   private:
    detail::Descent descent_;
    OutputSolver solver_;
    int solves_ = 0;
  };

  State start(Objective& objective) const { return State(objective); }
};

}  // namespace accrete
