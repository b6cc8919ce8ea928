#pragma once

#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/objective/basis_sums.hpp"

namespace accrete {

/// Orthogonal least squares on the last hidden layer. After the constant, the bypass inputs and
/// the first `settled` units, it takes `count` more units, each time the one that removes the most
/// error, and returns them in that order.
inline std::vector<Index> rank_units(const BasisSums& sums, const Layer& output, Index settled,
                                     Index count) {
  Matrix gram = sums.gram();
  Matrix correlations = sums.correlations();
  const Matrix energies = gram;
  const auto independent = [&](Index b) {
    return gram(b, b) > dependence_tolerance * energies(b, b);
  };

  // Leaves of every function, and of the residuals, only what is orthogonal to function b.
  const auto take = [&](Index b) {
    if (!independent(b)) return;
    const Matrix pivot = to_matrix(panel(gram).row(b));
    for (Matrix* matrix : {&gram, &correlations}) {
      for (Index r = 0; r < matrix->rows(); ++r) {
        add_scaled(panel(*matrix)[r], -(*matrix)(r, b) / pivot(0, b), pivot.data(), pivot.size());
      }
    }
  };
  const auto gain = [&](Index unit) {
    const Index b = output.first_unit_column() + unit;
    double energy = 0;
    for (Index m = 0; m < correlations.rows(); ++m)
      energy += correlations(m, b) * correlations(m, b);
    return independent(b) ? energy / gram(b, b) : 0;
  };

  take(output.threshold_column());
  for (Index i = 0; i < output.from_inputs; ++i) take(i);
  for (Index j = 0; j < settled; ++j) take(output.first_unit_column() + j);
  // The units that are still waiting follow those that have been taken, in their own order.
  // The loops stand in for std::max_element and std::rotate, which are slow to compile.
  std::vector<Index> order = first_indices(output.from_units - settled);
  Index* const units = order.data();
  for (Index& unit : order) unit += settled;
  for (Index taken = 0; taken < count; ++taken) {
    Index best = taken;
    for (Index k = taken + 1; k < std::ssize(order); ++k)
      best = gain(units[k]) > gain(units[best]) ? k : best;
    take(output.first_unit_column() + units[best]);
    for (; best > taken; --best) std::swap(units[best], units[best - 1]);
  }
  return {units, units + count};
}

}  // namespace accrete
