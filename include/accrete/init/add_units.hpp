#pragma once

// Widens a network by the best of a pool of new units.

#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/init/initialisers.hpp"
#include "accrete/net/surgery.hpp"
#include "accrete/objective/unit_ranking.hpp"

namespace accrete::detail {

/// Appends `count` units with zero output weights to the last hidden layer. From a larger `pool`
/// of candidates it keeps those that would remove the most squared error.
template <Initialiser Init>
Network add_units(const Network& network, const Rows& rows, Index count, Index pool,
                  const Init& init, Random& random, int threads) {
  const Index old_units = network.architecture.output().from_units;
  Network wide = with_more_units(network, std::max(count, pool));
  init.set_units(wide, {network.architecture.depth() - 1, old_units}, rows, random);
  if (pool <= count) return wide;

  // Candidates should differ in where they bend and how sharply, not only in direction.
  // A deviation of 0.7 in the log spreads the steepness by about a factor of two either way.
  const Layer& layer = wide.architecture.layer(wide.architecture.depth() - 1);
  for (Index j = old_units; j < layer.units; ++j) {
    layer.threshold(wide.weights.data(), j) += random.normal();
    const double steepness = std::exp(0.7 * random.normal());
    as_matrix(layer.of(wide.weights.data())).row(j) *= steepness;
  }

  BasisSums sums({.architecture = wide.architecture, .rows = rows, .threads = threads});
  sums.accumulate(wide.weights);
  std::vector<Index> units = first_indices(old_units);
  const std::vector<Index> chosen = rank_units(sums, wide.architecture.output(), old_units, count);
  units.insert(units.end(), chosen.begin(), chosen.end());
  return with_units(wide, units);
}

}  // namespace accrete::detail
