#pragma once

// Training under Bayesian regularisation.

#include <memory>
#include <optional>

#include "accrete/data/subsets.hpp"
#include "accrete/objective/class_curvature.hpp"
#include "accrete/objective/evidence.hpp"
#include "accrete/objective/work.hpp"
#include "accrete/trainers/detail/dense_inverse.hpp"

namespace accrete::detail {

/// Runs of quasi-Newton steps on a penalised cost, with the decays re-estimated by the evidence
/// between them. The inputs and targets should be standardised, and the rows `spread`.
class EvidenceDescent {
 public:
  /// Hears the MSE after each run; false ends the training.
  using Monitor = FunctionRef<bool(double mse)>;

  explicit EvidenceDescent(Network start) : network(std::move(start)) {}

  /// Does the work of about `steps` steps on all the rows. A later call, with more rows perhaps,
  /// carries on with what this one has learnt. See `Evidence` for the `independent_share`.
  void run(Problem problem, Index steps, Monitor monitor, double independent_share = 1) {
    const Architecture& net = network.architecture;
    const Rows all = problem.rows;
    const Index rows = all->all_rows();
    const bool from_scratch = !decay.bypass && net.depth() > 0;
    if (!decay.bypass) set_decays(first_decay(problem));

    // A run takes at least as long as the update that follows it.
    const Index cells = problem.values() / (rows * net.outputs());  // for each output of a row
    const Index curvature_rows = std::min(rows, (6 * net.size() + 256) / cells);
    const Index sweeps = work::sweeps(*all);
    const double step_work = work::quasi_newton(net, sweeps * rows);
    const auto update_steps =
        static_cast<Index>(work::gauss_newton(net, curvature_rows * cells) / step_work);
    const Index run_length = net.depth() == 0 ? 1 : std::max({Index{15}, update_steps, steps / 15});
    std::optional<Evidence> evidence;
    if (!problem.loss->categorical) evidence.emplace(problem, independent_share);
    for (Index left = steps; left > 0;) {
      const Index length = std::min(run_length, left);
      left -= length;
      problem.penalty = Penalty(net, decay);
      // Early steps need only a sample of the rows, and more of them fit in the same work.
      Problem part = problem;
      if (from_scratch && 5 * left > 2 * steps) part.rows = head(all, 8 * net.size() + 512);
      const double saving = step_work / work::quasi_newton(net, sweeps * part.rows->all_rows());
      descend(part, static_cast<Index>(static_cast<double>(length) * saving));
      if (!monitor(mse) || (left == 0 && determined > 0)) break;
      if (!evidence) {
        update_for_classes(problem, curvature_rows, independent_share * static_cast<double>(rows));
        continue;
      }
      evidence->update(network.weights, mse, local_share(*all, curvature_rows), decay);
      determined = evidence->determined();
      noise_variance = evidence->noise_variance();
    }
  }

  Network network;
  WeightDecay decay;
  double mse = huge;
  double determined = 0;
  double noise_variance = 0;

 private:
  /// As for weights of unit variance and, in a regression, a noise of a seventh of the signal.
  static double first_decay(const Problem& problem) {
    return (problem.loss->categorical ? 0.5 : 0.02) /
           problem.divisor(static_cast<double>(problem.rows->all_rows()));
  }

  void scale_decays(double factor) {
    for (double& value : decay.inputs) value *= factor;
    for (double& value : decay.layers) value *= factor;
    *decay.bypass *= factor;
  }

  /// The cost is the mean log loss, so a prior of precision α is a decay of α/(2·rows).
  void update_for_classes(const Problem& problem, Index curvature_rows, double rows) {
    const auto [reweighted, scale] =
        ClassCurvature::of(network, *head(problem.rows, curvature_rows));
    scale_decays(1 / scale);
    const Problem squares{.architecture = problem.architecture,
                          .rows = reweighted,
                          .penalty = Penalty(problem.architecture, decay),
                          .threads = problem.threads};
    Evidence evidence(squares);
    evidence.update_at(network.weights, 1 / (2 * rows * scale), decay);
    determined = evidence.determined();
    scale_decays(scale);
  }

  void set_decays(double value) {
    decay.inputs =
        std::vector<double>(static_cast<std::size_t>(network.architecture.inputs()), value);
    decay.layers =
        std::vector<double>(static_cast<std::size_t>(network.architecture.depth()), value);
    decay.bypass = value;
  }

  void descend(Problem& problem, Index steps) {
    const Signs& signs = problem.signs;
    const bool linear = network.architecture.depth() == 0 && signs.empty();
    // Float's rounding would hold back a fit this close.
    if (precision_ == Precision::single && (linear || mse < (stalled_ ? 1e-3 : 1e-6))) {
      precision_ = Precision::full;
      descent_ = {};
    }
    problem.precision = precision_;
    Objective objective(problem);
    // The inverse Hessian knows each root by its own sign.
    if (roots_.size() == 0 || signs.empty()) roots_ = signs.roots(network.weights);
    Point point{std::move(roots_)};
    if (linear) {
      OutputSolver(objective.problem(), GaussNewton::ridge).solve(point.weights);
      point.cost = objective.cost(point.weights);
    } else {
      if (!descent_)
        descent_ = std::make_unique<QuasiNewton>(objective,
                                                 dense_inverse(point.weights.size(), precision_));
      descent_->resume(objective, point);
      stalled_ =
          !take_steps(*descent_, point, precision_ == Precision::full ? steps * 2 / 3 + 1 : steps);
    }
    roots_ = std::move(point.weights);
    network.weights = signs.weights(roots_);
    mse = std::max(point.cost - objective.problem().penalty.evaluate(network.weights), 0.0);
  }

  std::unique_ptr<QuasiNewton> descent_;
  Vector roots_;  ///< of the weights that have signs, and the others as they are
  bool stalled_ = false;
  Precision precision_ = Precision::single;
};

}  // namespace accrete::detail
