#pragma once

#include <algorithm>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/init/add_units.hpp"
#include "accrete/objective/output_solver.hpp"
#include "accrete/train/trainer.hpp"

// Ways out of a poor minimum of a whitened least-squares problem.

namespace accrete::detail {

/// The units of the last hidden layer that are not frozen, the least useful first. Taking unit j
/// out and solving for the outputs again raises the error by Σ_m V_mj²/(R⁻¹)_jj.
inline std::vector<Index> units_by_usefulness(const Problem& problem, const Vector& weights) {
  const Layer& output = problem.architecture.output();
  const Layer& hidden = problem.architecture.layer(problem.architecture.depth() - 1);
  BasisSums sums(problem);
  sums.accumulate(weights);
  const Matrix gram = sums.gram();
  const Vector inverse = Cholesky(panel(gram), 0, 1e-11).inverse_diagonal();
  const Index first = hidden.units_within(problem.frozen);
  std::vector<double> falls;
  for (Index j = first; j < hidden.units; ++j) {
    const Index b = output.first_unit_column() + j;
    double energy = 0;
    for (Index m = 0; m < output.units; ++m) energy += std::pow(output.of(weights.data())(m, b), 2);
    falls.push_back(-ratio(energy, inverse[b]));
  }
  std::vector<Index> units = largest(falls, hidden.units);
  for (Index& unit : units) unit += first;
  return units;
}

/// Starts each new unit as a blend of two old ones, which already look in useful directions.
struct Blends {
  std::uint64_t seed = 0;

  void set_units(Network& network, NewUnits units, const Rows&, Random& random) const {
    const Panel<double> w = network.architecture.layer(units.layer).of(network.weights.data());
    for (Index j = units.first; j < w.rows; ++j) {
      add_scaled(w[j], 1, w[random.below(units.first)], w.cols);
      const double share = 0.3 * random.normal();
      add_scaled(w[j], share, w[random.below(units.first)], w.cols);
    }
  }
  void set_outputs(Network&, const Rows&, Random&) const {}
};

/// The other units make up for one as well as they can, and its place goes to the best of a few
/// fresh ones. The best of many would be the old unit again.
inline Vector replace_unit(const Problem& problem, const Vector& weights, Index unit,
                           Random& random) {
  Network network{problem.architecture, weights};
  const Layer& hidden = problem.architecture.layer(problem.architecture.depth() - 1);
  fill(hidden.of(network.weights.data()).row(unit), 0);
  OutputSolver solver(problem, 1e-9);
  solver.solve(network.weights);

  const auto add = [&](const auto& init) {
    return add_units(network, problem.rows, 1, 4, init, random, problem.threads);
  };
  network = random.uniform() < 0.4
                ? add(Blends{})
                : add(NetControl{.mean = 0, .deviation = 0.5, .threads = problem.threads});
  std::vector<Index> units = first_indices(hidden.units);
  units[unit] = hidden.units;
  network = with_units(network, units);
  solver.solve(network.weights);
  return network.weights;
}

/// A unit that has become a step has no gradient left. This flattens every unit to a moderate
/// slope, shakes it and solves for modest output weights.
inline Vector soften_units(const Problem& problem, Vector weights, Random& random) {
  const Architecture& net = problem.architecture;
  for (Index l = 0; l < net.depth(); ++l) {
    const Panel<double> w = net.layer(l).of(weights.data());
    for (Index j = 0; j < w.rows; ++j) {
      if (w[j] < weights.data() + problem.frozen) continue;
      const double factor = std::min(1.0, ratio(3, std::sqrt(dot(w[j], w[j], w.cols))));
      for (Index i = 0; i < w.cols; ++i)
        w(j, i) = factor * w(j, i) + 0.6 * random.normal() / std::sqrt(w.cols);
    }
  }
  fill(net.output().of(weights.data()), 0);
  OutputSolver(problem, 1e-4).solve(weights);
  return weights;
}

/// Basin hopping. Each new start is a change to a recent minimum that was nearly the best.
class Hopper {
 public:
  /// A minimum up to this many times the best cost is a good enough place to go on from.
  static constexpr double reach = 1.2;

  Hopper(const Problem& problem, std::uint64_t seed)
      : random_(seed), few_values_(problem.has_few_values()) {}

  /// The best minimum so far.
  double record() const { return record_; }
  /// The minima in a row that have not beaten the record.
  Index failures() const { return failures_; }

  /// Minima within a share `tolerance` of each other count as the same.
  void arrive(const Point& minimum, double tolerance) {
    const bool success = minimum.cost < (1 - tolerance) * record_;
    failures_ = success ? 0 : failures_ + 1;
    record_ = std::min(record_, minimum.cost);
    const bool elsewhere = std::abs(minimum.cost - base_.cost) > tolerance * minimum.cost;
    if (!success && !(elsewhere && minimum.cost < reach * record_)) return;
    base_ = minimum;
    next_unit_ = 0;
  }

  /// The next start, or nothing if no unit may change. `sample` has some of the problem's rows.
  Vector leave(const Problem& sample) {
    const std::vector<Index> units = units_by_usefulness(sample, base_.weights);
    if (units.empty()) return {};
    // The larger changes would undo a very close fit. But one that rests on few values is soon won
    // back, and it is large weights that hold it in its minimum.
    const bool close_fit = record_ < 1e-3;
    if (close_fit ? few_values_ : random_.uniform() < 0.5)
      return soften_units(sample, base_.weights, random_);
    Vector weights =
        replace_unit(sample, base_.weights, units[next_unit_++ % units.size()], random_);
    if (close_fit || random_.uniform() < 0.5) return weights;
    for (Index more = random_.below(std::min(failures_, std::ssize(units)) + 1); more > 0; --more) {
      weights = replace_unit(sample, weights, units[random_.below(std::ssize(units))], random_);
    }
    return weights;
  }

 private:
  Random random_;
  bool few_values_;
  Point base_;
  double record_ = huge;
  Index failures_ = 0;
  std::size_t next_unit_ = 0;
};

}  // namespace accrete::detail
