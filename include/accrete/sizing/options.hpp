#pragma once

// The settings of growth, and the sizes that they plan.

#include <functional>
#include <optional>
#include <vector>

#include "accrete/sizing/family.hpp"
#include "accrete/train/options.hpp"

namespace accrete {

struct GrowOptions {
  /// The sizes are first, first + step, … and at last max_hidden.
  Index max_hidden = 20;
  Index first = 1;
  Index step = 1;
  /// If given, these sizes instead, in this order.
  std::vector<Index> sizes = {};
  /// Hidden layers of fixed size below the one that grows.
  std::vector<Index> lower_layers = {};
  bool bypass = true;
  /// For each size.
  TrainOptions train = {.max_iterations = 250};
  /// Iterations for the new units and the output weights alone, before all weights are trained.
  Index new_unit_iterations = 0;
  /// New units are the best of this many, by the error that they remove. 1 takes them as drawn.
  Index candidates = 32;
  /// Rows on which each size is judged. They do not affect its training.
  OptionalData validation = {};
  /// Stop when `patience` sizes in a row have each lowered the error by less than this share.
  double tolerance = 0;
  Index patience = 3;
  /// Stop at the first size with an error of at most this.
  double target_mse = 0;
  /// Called after each size.
  std::function<Verdict(const SizeReport&)> callback = {};
  /// Iterations for the last planned size, if it is reached, in place of `train`'s. Where only that
  /// network is wanted, few at each size and many at the last give a lower error for the time.
  std::optional<Index> last_iterations = {};
};

namespace detail {

inline Index iterations_for(const GrowOptions& options, bool last_size) {
  return last_size && options.last_iterations ? *options.last_iterations
                                              : options.train.iteration_limit();
}

/// Checks the options and lists the sizes.
inline std::vector<Index> planned_sizes(const GrowOptions& options) {
  check(options.train);
  require_not_negative(options.tolerance, "tolerance");
  require_not_negative(options.target_mse, "target_mse");
  require(options.patience >= 1, "patience must be 1 or more, not ", options.patience);
  require(options.candidates >= 1, "candidates must be 1 or more, not ", options.candidates);
  require(options.new_unit_iterations >= 0, "new_unit_iterations must be 0 or more, not ",
          options.new_unit_iterations);
  require(options.last_iterations.value_or(0) >= 0, "last_iterations must be 0 or more, not ",
          options.last_iterations.value_or(0));
  if (!options.sizes.empty()) return options.sizes;
  require(options.step >= 1, "step must be 1 or more, not ", options.step);
  require(options.max_hidden >= 1 && options.max_hidden <= Architecture::most_units,
          "max_hidden must be from 1 to ", Architecture::most_units, ", not ", options.max_hidden);
  require(options.first >= 1 && options.first <= options.max_hidden,
          "first must be from 1 to max_hidden, not ", options.first);
  std::vector<Index> sizes;
  for (Index size = options.first; size < options.max_hidden;
       size += std::min(options.step, options.max_hidden))
    sizes.push_back(size);
  sizes.push_back(options.max_hidden);
  return sizes;
}

}  // namespace detail
}  // namespace accrete
