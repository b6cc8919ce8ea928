#pragma once

// BFGS with a dense inverse Hessian.

#include <optional>

#include "accrete/train/whitened.hpp"
#include "accrete/trainers/detail/dense_inverse.hpp"
#include "accrete/trainers/detail/quasi_newton.hpp"

namespace accrete {

/// Dense self-scaled BFGS on whitened inputs. The cost never rises.
struct Bfgs {
  /// Of the passes and the matrix; by default the network's.
  std::optional<Precision> precision = {};
  /// It refuses a network whose matrix would take more bytes than this.
  double memory_budget = 2e9;

  WhitenedState start(Objective& objective) const {
    const Index size = objective.architecture().size();
    const Precision used = precision.value_or(objective.problem().precision);
    const double bytes = static_cast<double>(size * size) * (used == Precision::single ? 4 : 8);
    detail::require_memory(bytes, memory_budget, "Bfgs", "Lbfgs");
    return {
        objective.problem(),
        {.ridge = detail::affordable_ridge(objective.problem()), .precision = used},
        [&](Objective& white) {
          return detail::AnyState(detail::QuasiNewton(white, detail::dense_inverse(size, used)));
        }};
  }
};

}  // namespace accrete
