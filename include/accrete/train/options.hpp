#pragma once

// The settings that all trainers share, and their checks.

#include <functional>
#include <optional>

#include "accrete/data/dataset.hpp"
#include "accrete/objective/penalty.hpp"
#include "accrete/train/report.hpp"

namespace accrete {

/// What a callback answers.
enum class Verdict { proceed, stop };

/// A data set of either precision, or none.
struct OptionalData {
  Rows rows = {};

  OptionalData() = default;
  template <Real Scalar>
  OptionalData(const Dataset<Scalar>& data) : rows(data.source()) {}
};

struct TrainOptions {
  /// By default 1000, or no limit if `max_seconds` is set.
  std::optional<Index> max_iterations = {};
  /// Checked between iterations. A run that it ends is not repeatable.
  double max_seconds = huge;
  /// Stop when MSE ≤ target_mse.
  double target_mse = 0;
  /// Stop when |Δcost| < cost_tolerance·cost for `patience` iterations in a row.
  double cost_tolerance = 0;
  /// Stop when ‖Δweights‖ < step_tolerance·‖weights‖ for `patience` iterations in a row.
  double step_tolerance = 0;
  /// Keep the weights that do best on these rows, and stop `patience` iterations after them.
  OptionalData validation = {};
  Index patience = 20;
  WeightDecay decay = {};
  /// This many hidden units, counted from the first unit of the first layer, keep their weights.
  Index frozen_units = 0;
  /// 0 uses all that OpenMP offers. The result is the same for any number.
  int threads = 0;
  bool keep_history = true;
  /// Called at the start and after every iteration.
  std::function<Verdict(const Progress&)> callback = {};

  Index iteration_limit() const {
    return max_iterations.value_or(max_seconds < huge ? std::numeric_limits<Index>::max() : 1000);
  }
};

namespace detail {

inline void require_not_negative(double value, const char* name) {
  require(!is_nan(value) && value >= 0, name, " must be 0 or more, not ", value);
}

inline void check(const TrainOptions& options) {
  require(options.iteration_limit() >= 0, "max_iterations must be 0 or more, not ",
          options.iteration_limit());
  require_not_negative(options.max_seconds, "max_seconds");
  require_not_negative(options.target_mse, "target_mse");
  require_not_negative(options.cost_tolerance, "cost_tolerance");
  require_not_negative(options.step_tolerance, "step_tolerance");
  require(options.patience >= 1, "patience must be 1 or more, not ", options.patience);
}

/// The number of weights that the first `units` hidden units have.
inline Index frozen_weights(const Architecture& architecture, Index units) {
  Index weights = 0;
  Index left = units;
  for (Index l = 0; l < architecture.depth(); ++l) {
    const Index taken = std::min(left, architecture.layer(l).units);
    weights += taken * architecture.layer(l).fan_in();
    left -= taken;
  }
  require(units >= 0 && left == 0,
          "frozen_units must be from 0 to the number of hidden units, not ", units);
  return weights;
}

}  // namespace detail
}  // namespace accrete
