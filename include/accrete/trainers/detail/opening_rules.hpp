#pragma once

// Whether `Automatic` opens with Adam, for how long and at what rate.

#include <algorithm>
#include <cmath>

#include "accrete/train/objectives.hpp"
#include "accrete/trainers/detail/automatic_tuning.hpp"

namespace accrete::detail {

/// The cost of a network that has learnt nothing, on a whitened problem. For a user's loss no
/// formula gives it, so it is measured with the outputs held at their thresholds.
inline double untrained_cost(Objectives& objectives, Vector weights) {
  const Problem& problem = objectives.problem();
  if (problem.loss->quadratic) return 1;
  if (problem.loss->categorical) return std::log(problem.architecture.outputs());
  fill(problem.architecture.output().input_part(weights.data()), 0);
  fill(problem.architecture.output().unit_part(weights.data()), 0);
  return objectives.all(Precision::single).cost(weights);
}

/// Adam's large steps suit a network that has learnt nothing yet, and would wreck any other.
inline bool opens_with_adam(Index rows, double cost, double untrained) {
  const auto& tuning = automatic_tuning.opening;
  return rows >= tuning.least_rows && cost >= tuning.untrained_share * untrained;
}

/// The rows that all of Adam's runs visit, counted with repeats.
inline Index opening_visits(const Architecture& net, Index rows) {
  const auto& tuning = automatic_tuning.opening;
  const Index epochs = is_large(net.size()) ? tuning.large_epochs : tuning.epochs;
  return std::min(epochs * rows, tuning.most_visits);
}

/// The steps of the next run.
inline Index opening_steps(const Architecture& net, Index batch, Index visits_left) {
  const auto& tuning = automatic_tuning.opening;
  const Index whole_run = is_large(net.size()) ? tuning.large_run_steps : tuning.run_steps;
  return std::min(whole_run, ceil_div(visits_left, batch));
}

/// rate·√(batch/first batch + ½), up to a limit, and less for wide units.
inline double opening_rate(const Architecture& net, Index batch) {
  const auto& tuning = automatic_tuning.opening;
  Index fan_in = 0;
  for (const Layer& layer : net.layers()) fan_in = std::max(fan_in, layer.fan_in());
  const double batches = static_cast<double>(batch) / static_cast<double>(tuning.first_batch);
  const double batch_gain = std::min(tuning.most_rate_gain, std::sqrt(batches + 0.5));
  const double width_share = std::min(1.0, std::sqrt(tuning.wide_fan_in) / std::sqrt(fan_in));
  return batch_gain * (is_large(net.size()) ? tuning.large_rate : tuning.rate) * width_share;
}

}  // namespace accrete::detail
