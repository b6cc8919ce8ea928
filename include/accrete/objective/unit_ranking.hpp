#pragma once

// Orders hidden units by the error that each removes.

#include <algorithm>
#include <numeric>
#include <vector>

#include "accrete/objective/basis_sums.hpp"

namespace accrete::detail {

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
    const Eigen::RowVectorXd pivot = gram.row(b);
    for (Matrix* matrix : {&gram, &correlations}) {
      for (Index r = 0; r < matrix->rows(); ++r)
        matrix->row(r) -= (*matrix)(r, b) / pivot[b] * pivot;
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
  std::vector<Index> units(output.from_units - settled);
  std::iota(units.begin(), units.end(), settled);
  for (auto next = units.begin(); next != units.begin() + count; ++next) {
    const auto best =
        std::max_element(next, units.end(), [&](Index a, Index b) { return gain(a) < gain(b); });
    std::rotate(next, best, best + 1);
    take(output.first_unit_column() + *next);
  }
  units.resize(count);
  return units;
}

}  // namespace accrete::detail
