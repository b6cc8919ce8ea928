#pragma once

#include <algorithm>
#include <vector>

#include "accrete/init/add_units.hpp"
#include "accrete/trainers/descent.hpp"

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
  std::vector<std::pair<double, Index>> rises;
  for (Index j = 0; j < hidden.units; ++j) {
    if (hidden.offset + j * hidden.fan_in() < problem.frozen) continue;
    const Index b = output.first_unit_column() + j;
    double energy = 0;
    for (Index m = 0; m < output.units; ++m) energy += std::pow(output.of(weights.data())(m, b), 2);
    rises.emplace_back(ratio(energy, inverse[b]), j);
  }
  std::sort(rises.begin(), rises.end());
  std::vector<Index> units;
  units.reserve(rises.size());
  for (const auto& rise : rises) units.push_back(rise.second);
  return units;
}

/// A way out of a poor minimum: the other units make up for one as well as they can, and its place
/// goes to the best of a pool of fresh ones.
inline Vector replace_unit(const Problem& problem, const Vector& weights, Index unit,
                           Random& random) {
  Network network{problem.architecture, weights};
  const Layer& hidden = problem.architecture.layer(problem.architecture.depth() - 1);
  fill(hidden.of(network.weights.data()).row(unit), 0);
  OutputSolver solver(problem, 1e-9);
  solver.solve(network.weights);

  const NetControl control{.mean = random.normal(),
                           .deviation = 0.7 * std::exp(0.5 * random.normal()),
                           .threads = problem.threads};
  network = add_units(network, problem.rows, 1, 12, control, random, problem.threads);
  std::vector<Index> units = first_indices(hidden.units);
  units[static_cast<std::size_t>(unit)] = hidden.units;
  network = with_units(network, units);
  solver.solve(network.weights);
  return network.weights;
}

}  // namespace accrete::detail
