#pragma once

#include "support/fixtures.hpp"

/// Weighted rows of `smooth_targets` with their derivatives. The last target of several has none,
/// and of the other cells every fifth is missing.
struct SlopeSample {
  SlopeSample(Index rows, Index inputs, Index outputs)
      : x(random_table(rows, inputs, 1)),
        y(smooth_targets(x, outputs)),
        weights(random_table(rows, 1, 2).cwiseAbs().array() + 0.2) {
    for (Index i = 0; i < inputs; ++i) {
      TableOf<double> above = x;
      TableOf<double> below = x;
      above.col(i).array() += 1e-5;
      below.col(i).array() -= 1e-5;
      TableOf<double> slopes =
          (smooth_targets(above, outputs) - smooth_targets(below, outputs)) / 2e-5;
      for (Index cell = i; cell < slopes.size(); cell += 5) slopes.data()[cell] = missing;
      for (Index m = 0; m < std::max<Index>(outputs - 1, 1); ++m)
        derivatives.push_back({m, i, slopes.col(m)});
    }
  }

  Dataset<double> values() const { return {x, y, weights}; }

  TableOf<double> x;
  TableOf<double> y;
  Vector weights;
  std::vector<Derivative> derivatives;
};
