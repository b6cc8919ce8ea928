#pragma once

#include <memory>
#include <optional>

#include "accrete/objective/evidence.hpp"
#include "accrete/objective/work.hpp"
#include "accrete/trainers/dense_inverse.hpp"
#include "accrete/trainers/levenberg_marquardt.hpp"

namespace accrete::detail {

/// Runs of descent on a penalised cost, with the decays re-estimated by the evidence between them.
/// The inputs and targets should be standardised, and the rows `spread`: it uses as many of them
/// as the cache holds.
class EvidenceDescent {
 public:
  /// Hears the MSE after each run; false ends the training.
  using Monitor = FunctionRef<bool(double mse)>;

  explicit EvidenceDescent(Network start) : network(std::move(start)) {}

  /// Trains for about `steps` quasi-Newton steps, or for as long on other ones. A later call, with
  /// more rows perhaps, carries on with what this one has learnt.
  void run(Problem problem, Index steps, Monitor monitor) {
    const Architecture& net = network.architecture;
    problem.rows = head(problem.rows, cache_rows<double>(*problem.rows));
    const Index rows = problem.rows->all_rows();
    const bool first = !decay.bypass;
    if (first) set_first_decays(static_cast<double>(rows * net.outputs()));

    const Index curvature_rows = std::min(rows, 6 * net.size() + 256);
    const double step_work = work::quasi_newton(net, rows);
    const double evidence_steps = work::gauss_newton(net, curvature_rows) / step_work;
    const auto run_length = static_cast<Index>(std::max(
        {15.0, evidence_steps, steps / 25.0}));
    Evidence evidence(problem);
    Point point{network.weights};
    // The evidence means little until the network has found the main features of the data.
    Index length = first && net.depth() > 0
                       ? std::max(run_length, static_cast<Index>(steps * 0.15))
                       : run_length;
    for (Index left = steps; left > 0; length = run_length) {
      problem.penalty = Penalty(net, decay);
      length = std::min(length, left);
      left -= length;
      descend(problem, point, length, curvature_rows);
      mse = std::max(point.cost - problem.penalty.evaluate(point.weights), 0.0);
      network.weights = point.weights;
      if (!monitor(mse) || left == 0) break;
      evidence.update(point.weights, mse, local_share(*problem.rows, curvature_rows), decay);
      determined = evidence.determined();
      noise_variance = evidence.noise_variance();
    }
  }

  Network network;
  WeightDecay decay;
  double mse = huge;
  double determined = 0;
  double noise_variance = 0;

 private:
  void set_first_decays(double values) {
    const double start = 0.02 / values;
    decay.inputs.assign(static_cast<std::size_t>(network.architecture.inputs()), start);
    decay.layers.assign(static_cast<std::size_t>(network.architecture.depth()), start);
    decay.bypass = start;
  }

  void descend(Problem problem, Point& point, Index steps, Index curvature_rows) {
    const Architecture& net = network.architecture;
    const bool careful = mse < 1e-4 || net.depth() == 0;
    problem.precision = careful ? Precision::full : Precision::single;
    Objective objective(std::move(problem));
    if (careful) {
      const Index rows = objective.problem().rows->all_rows();
      const double step =
          work::gauss_newton(net, curvature_rows) * 0.7 + 4 * work::quasi_newton(net, rows);
      LevenbergMarquardt::State state(damping_, objective,
                                      local_share(*objective.problem().rows, curvature_rows));
      take_steps(state, point,
                 std::max<Index>(2, static_cast<Index>(static_cast<double>(steps) *
                                                       work::quasi_newton(net, rows) / step)));
      damping_ = std::min(state.relative_damping(), 1e-4);
      return;
    }
    if (!cheap_) cheap_.emplace(objective, dense_inverse(net.size(), Precision::single));
    cheap_->resume(objective, point);
    take_steps(*cheap_, point, steps);
  }

  std::optional<QuasiNewton> cheap_;
  double damping_ = 1e-6;
};

}  // namespace accrete::detail
