#pragma once

// How far features follow from each other.

#include <algorithm>

#include "accrete/kernel/cholesky.hpp"
#include "accrete/objective/moments.hpp"

namespace accrete::detail {

/// For each of the first `count` inputs of the rows, 1/(1 − R²) of its linear fit from the others.
inline Vector variance_inflation(const Rows& sample, Index count) {
  const Moments moments = input_moments(sample, Order::covariances, 1);
  Matrix correlation = Matrix::Identity(count, count);
  for (Index a = 0; a < count; ++a) {
    for (Index b = a + 1; b < count; ++b) {
      correlation(a, b) =
          moments.covariance(a, b) * moments.inverse_deviation(a) * moments.inverse_deviation(b);
    }
  }
  return Cholesky(panel(correlation), 0, 1e-9).inverse_diagonal();
}

}  // namespace accrete::detail
