#pragma once

// Chooses the settings of net control by brief trials.

#include <vector>

#include "accrete/init/make_mlp.hpp"
#include "accrete/train/train.hpp"

namespace accrete {

struct NetControlGrid {
  std::vector<double> means = {0, 0.5, 1};
  std::vector<double> deviations = {0.5, 1, 2};
  std::uint64_t seed = 1;
  TrainOptions train = {.max_iterations = 20};
};

/// Trains the same random draw briefly from each point of a grid, and returns the net control that
/// gave the lowest error.
template <Activation Unit = Tanh, Real Scalar, Trainer T>
NetControl choose_net_control(const Dataset<Scalar>& data, const Topology& topology,
                              const T& trainer, const NetControlGrid& grid = {}) {
  detail::require(!grid.means.empty() && !grid.deviations.empty(),
                  "the grid needs at least one of each of means and deviations");
  NetControl best;
  double lowest = huge;
  for (const double mean : grid.means) {
    for (const double deviation : grid.deviations) {
      const NetControl control{mean, deviation, grid.seed, grid.train.threads};
      auto net = make_mlp<Unit>(data, topology, control);
      const Report report = train(net, data, trainer, grid.train);
      if (const double error = report.validation_mse.value_or(report.mse); error < lowest) {
        lowest = error;
        best = control;
      }
    }
  }
  return best;
}

}  // namespace accrete
