#pragma once

// Ways out of a poor minimum of a whitened least-squares problem.

#include <algorithm>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/init/add_units.hpp"
#include "accrete/objective/output_solver.hpp"
#include "accrete/trainers/detail/automatic_tuning.hpp"

namespace accrete::detail {

/// The units of the last hidden layer that are not frozen, the least useful first. Taking unit j
/// out and solving for the outputs again raises the error by Σ_m V_mj²/(R⁻¹)_jj.
inline std::vector<Index> units_by_usefulness(const Problem& problem, const Vector& weights) {
  const Layer& output = problem.architecture.output();
  const Layer& hidden = problem.architecture.layer(problem.architecture.depth() - 1);
  BasisSums sums(problem);
  sums.accumulate(weights);
  const Matrix gram = sums.gram();
  const Vector inverse =
      Cholesky(panel(gram), 0, automatic_tuning.hopping.ranking_ridge).inverse_diagonal();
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
    auto w = as_matrix(network.architecture.layer(units.layer).of(network.weights.data()));
    for (Index j = units.first; j < w.rows(); ++j) {
      w.row(j) = w.row(random.below(units.first));
      const double share = automatic_tuning.hopping.blend_deviation * random.normal();
      w.row(j) += share * w.row(random.below(units.first));
    }
  }
  void set_outputs(Network&, const Rows&, Random&) const {}
};

/// The other units make up for one as well as they can, and its place goes to the best of a few
/// fresh ones.
inline Vector replace_unit(const Problem& problem, const Vector& weights, Index unit,
                           Random& random) {
  const auto& tuning = automatic_tuning.hopping;
  Network network{problem.architecture, weights};
  const Layer& hidden = problem.architecture.layer(problem.architecture.depth() - 1);
  fill(hidden.of(network.weights.data()).row(unit), 0);
  OutputSolver solver(problem, tuning.replacing_ridge);
  solver.solve(network.weights);

  const auto add = [&](const auto& init) {
    return add_units(network, problem.rows, 1, tuning.candidates, init, random, problem.threads);
  };
  network = random.uniform() < tuning.blend_chance
                ? add(Blends{})
                : add(NetControl{
                      .mean = 0, .deviation = tuning.fresh_deviation, .threads = problem.threads});
  std::vector<Index> units = first_indices(hidden.units);
  units[unit] = hidden.units;
  network = with_units(network, units);
  solver.solve(network.weights);
  return network.weights;
}

/// A unit that has become a step has no gradient left. This flattens every unit to a moderate
/// slope, shakes it and solves for modest output weights.
inline Vector soften_units(const Problem& problem, Vector weights, Random& random) {
  const auto& tuning = automatic_tuning.hopping;
  const Architecture& net = problem.architecture;
  for (Index l = 0; l < net.depth(); ++l) {
    const Panel<double> w = net.layer(l).of(weights.data());
    for (Index j = net.layer(l).units_within(problem.frozen); j < w.rows; ++j) {
      const double factor =
          std::min(1.0, ratio(tuning.soft_length, std::sqrt(dot(w[j], w[j], w.cols))));
      for (Index i = 0; i < w.cols; ++i)
        w(j, i) = factor * w(j, i) + tuning.noise_length * random.normal() / std::sqrt(w.cols);
    }
  }
  fill(net.output().of(weights.data()), 0);
  OutputSolver(problem, tuning.softening_ridge).solve(weights);
  return weights;
}

}  // namespace accrete::detail
