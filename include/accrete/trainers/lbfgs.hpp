#pragma once

// BFGS from the latest steps alone.

#include <optional>

#include "accrete/train/whitened.hpp"
#include "accrete/trainers/detail/recent_steps.hpp"

namespace accrete {

/// Limited-memory BFGS on whitened inputs, for networks with many weights. The cost never rises.
struct Lbfgs {
  /// The number of steps that it remembers.
  Index memory = 20;
  /// Of the passes; by default the network's.
  std::optional<Precision> precision = {};

  WhitenedState start(Objective& objective) const {
    detail::require(memory >= 1, "Lbfgs's memory must be 1 or more, not ", memory);
    return {objective.problem(),
            {.ridge = detail::affordable_ridge(objective.problem()), .precision = precision},
            [&](Objective& white) {
              return detail::AnyState(detail::QuasiNewton(white, detail::recent_steps(memory)));
            }};
  }
};

}  // namespace accrete
