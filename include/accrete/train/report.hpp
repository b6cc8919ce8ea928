#pragma once

// What a training run reports, and why it stopped.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "accrete/core/error.hpp"
#include "accrete/core/types.hpp"

namespace accrete {

enum class Stop {
  iteration_limit,
  time_limit,
  target_reached,
  small_change,  ///< within `cost_tolerance` or `step_tolerance`
  converged,     ///< the trainer found no better point, or finished its schedule
  validation,    ///< `patience` ran out
  cancelled,
  diverged,  ///< the cost overflowed, or `patience` ran out at over twice the starting cost
};

constexpr std::string_view describe(Stop stop) {
  switch (stop) {
    case Stop::iteration_limit:
      return "reached the iteration limit";
    case Stop::time_limit:
      return "reached the time limit";
    case Stop::target_reached:
      return "reached the target error";
    case Stop::small_change:
      return "the change fell below the tolerance";
    case Stop::converged:
      return "the trainer can do no more";
    case Stop::validation:
      return "the validation error stopped falling";
    case Stop::cancelled:
      return "cancelled";
    case Stop::diverged:
      break;
  }
  return "diverged";
}

/// The state after one iteration; iteration 0 is the start. "mse" is the mean loss without the
/// penalty: for cross-entropy, the log loss.
struct Progress {
  Index iteration = 0;
  double seconds = 0;
  double mse = 0;
  std::optional<double> validation_mse = {};
};

/// The errors are those of the weights that were kept, which need not be the last.
struct Report {
  double mse = 0;
  double initial_mse = 0;
  std::optional<double> validation_mse = {};
  Index iterations = 0;
  double seconds = 0;
  Stop stop = Stop::iteration_limit;
  std::vector<Progress> history = {};

  std::string summary() const {
    return detail::concat("MSE ", mse, " (from ", initial_mse, ")",
                          validation_mse ? detail::concat(", validation ", *validation_mse) : "",
                          " after ", iterations, " iterations in ", seconds,
                          " s: ", describe(stop));
  }
};

}  // namespace accrete
