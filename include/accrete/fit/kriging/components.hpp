#pragma once

// The principal components of many outputs.

#include <algorithm>
#include <cmath>
#include <utility>

#include "accrete/kernel/algebra.hpp"

namespace accrete::detail {

/// values ≈ directionsᵀ·scores. The directions are orthonormal rows, the strongest first.
struct Components {
  Matrix directions;
  Matrix scores;
};

/// Of `values`, an output per row, until what is left has a mean square below `tolerance`.
/// Each comes from a few power iterations, which start from the strongest column that is left:
/// only the span matters, and it need not be exact.
inline Components principal_components(Matrix values, Index most, double tolerance) {
  most = std::min({most, values.rows(), values.cols()});
  Components found{Matrix(most, values.rows()), Matrix(most, values.cols())};
  Index count = 0;
  Vector score(values.cols());
  for (; count < most; ++count) {
    Vector energies = Vector::Zero(values.cols());
    for (Index m = 0; m < values.rows(); ++m) energies += values.row(m).cwiseAbs2().transpose();
    const double left =
        dot(energies, Vector::Ones(energies.size())) / static_cast<double>(values.size());
    if (left == 0 || (count > 0 && left <= tolerance)) break;
    Vector direction =
        values.col(std::max_element(energies.begin(), energies.end()) - energies.begin());
    for (int round = 0; round < 4; ++round) {
      for (Index m = 0; m < values.rows() && round > 0; ++m)
        direction[m] = dot(&values(m, 0), score.data(), score.size());
      direction /= std::sqrt(dot(direction, direction));
      score.setZero();
      for (Index m = 0; m < values.rows(); ++m) score += direction[m] * values.row(m).transpose();
    }
    for (Index m = 0; m < values.rows(); ++m) values.row(m) -= direction[m] * score.transpose();
    found.directions.row(count) = direction;
    found.scores.row(count) = score;
  }
  return {found.directions.topRows(count), found.scores.topRows(count)};
}

/// The same where some cells are not `present`. They are filled in from the components of the
/// others, with one component more each time, so that the early errors are not learnt.
inline Components principal_components(Matrix values, const Matrix& present, Index most,
                                       double tolerance) {
  const bool complete = (present.array() > 0).all();
  for (Index rank = 1; rank <= most && !complete; ++rank) {
    for (int round = 0; round < 4; ++round) {
      const auto [directions, scores] = principal_components(values, rank, tolerance);
      values = (present.array() > 0)
                   .select(values, product(panel(directions).transposed(), panel(scores)));
    }
  }
  return principal_components(std::move(values), most, tolerance);
}

}  // namespace accrete::detail
