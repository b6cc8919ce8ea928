#pragma once

// Training with weight decays that the data choose.

#include "accrete/core/stopwatch.hpp"
#include "accrete/objective/errors.hpp"
#include "accrete/objective/whitening.hpp"
#include "accrete/sizing/evidence_descent.hpp"
#include "accrete/train/options.hpp"

namespace accrete {

struct BayesianOptions {
  /// Quasi-Newton steps, or as much work in other steps. A linear network always takes ten solves.
  Index steps = 1000;
  double max_seconds = huge;
  /// It refuses a network whose matrices would take more bytes than this.
  double memory_budget = 2e9;
  int threads = 0;
  /// Called after each run of steps, which counts as an iteration.
  std::function<Verdict(const Progress&)> callback = {};
};

struct BayesianReport : Report {
  /// The decays that were found, for standardised inputs and targets. An input with a large one
  /// does not matter.
  WeightDecay decay = {};
  /// How many of the weights the data determine.
  double effective_weights = 0;
  /// The estimated variance of the noise in the targets.
  double noise_variance = 0;
};

/// Bayesian regularisation (MacKay 1992), like MATLAB's trainbr but with a decay for each input and
/// each layer. It needs no validation rows, and a network that is too large does little harm.
template <Real Scalar, Activation Unit>
BayesianReport train_bayesian(Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data,
                              const BayesianOptions& options = {}) {
  const Stopwatch clock;
  detail::require(options.steps >= 1, "steps must be 1 or more, not ", options.steps);
  detail::require_not_negative(options.max_seconds, "max_seconds");
  detail::require_memory(2 * GaussNewton::bytes(net.architecture()), options.memory_budget,
                         "train_bayesian", "Lbfgs with a fixed decay");
  BayesianReport report;
  report.initial_mse = mse(net, data, options.threads);

  Vector weights = detail::cast<double>(net.weights());
  const detail::Whitening scaling(
      {.architecture = net.architecture(), .rows = data.source(), .threads = options.threads}, 1);
  const Vector origin = scaling.whiten(weights);
  Problem problem = scaling.problem();
  problem.rows = detail::cached<double>(detail::spread(problem.rows, problem.rows->all_rows()));
  detail::EvidenceDescent descent({net.architecture(), origin});
  const Team& team = data.source()->team();
  // Each step solves a linear network exactly, so only its decays have to settle.
  const Index steps = net.hidden().empty() ? 10 : options.steps;
  descent.run(std::move(problem), steps, [&](double error) {
    ++report.iterations;
    report.history.push_back({report.iterations, clock.seconds(), error * scaling.cost_scale()});
    bool cancel = false;
    team.together([&] {
      cancel = options.callback && options.callback(report.history.back()) == Verdict::stop;
    });
    if (team.any(clock.seconds() >= options.max_seconds)) report.stop = Stop::time_limit;
    if (team.any(cancel)) report.stop = Stop::cancelled;
    return report.stop == Stop::iteration_limit;
  });
  weights += scaling.unwhiten_change(descent.network.weights - origin);
  net.set_weights(detail::cast<Scalar>(weights));

  report.mse = mse(net, data, options.threads);
  report.decay = descent.decay;
  report.effective_weights = descent.determined;
  report.noise_variance = descent.noise_variance * scaling.cost_scale();
  report.seconds = clock.seconds();
  return report;
}

}  // namespace accrete
