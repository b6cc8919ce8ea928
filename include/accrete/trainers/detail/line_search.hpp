#pragma once

// The line search of the quasi-Newton methods.

#include <algorithm>
#include <cmath>

#include "accrete/trainers/detail/descent.hpp"

namespace accrete::detail {

/// Looks along a downhill direction, from factor 1, for a point that meets the weak Wolfe
/// conditions: the cost has fallen enough and the slope has flattened. Moves there and returns
/// the factor, or returns 0. The old gradient is then the descent's trial gradient.
inline double wolfe_search(Descent& descent, Point& point, const Vector& direction) {
  // The customary constants for quasi-Newton methods: loose, so that factor 1 nearly always passes.
  constexpr double least_fall = 1e-4;  // as a share of what the starting slope promises
  constexpr double most_slope = 0.9;   // as a share of the starting slope
  // Each try costs a pass. After so many, any sufficient fall will do, and then it gives up.
  constexpr int most_extensions = 8;
  constexpr int most_tries = 12;
  struct Sample {
    double factor, cost, slope;
  };
  const Sample start{0, point.cost, dot(descent.gradient(), direction)};
  if (!improves(start.slope, 0)) return 0;
  Sample low = start;
  bool overshot = false;
  double factor = 1;
  for (int tries = 0; tries < most_tries; ++tries) {
    descent.move(point, factor, direction);
    const double cost = descent.evaluate();
    const Sample trial{factor, cost, dot(descent.trial_gradient(), direction)};
    if (improves(cost, std::min(low.cost, start.cost + least_fall * factor * start.slope))) {
      if (trial.slope >= most_slope * start.slope || overshot || tries >= most_extensions) {
        descent.accept(point);
        return factor;
      }
      low = trial;
      factor *= 4;
      continue;
    }
    // The minimum of the parabola through what is known, kept well inside the bracket
    overshot = true;
    const double width = factor - low.factor;
    const double rise = cost - low.cost - low.slope * width;
    const double share = is_finite(rise) ? ratio(-low.slope * width, 2 * rise) : 0;
    factor = low.factor + width * std::clamp(share, 0.1, 0.6);
  }
  return 0;
}

}  // namespace accrete::detail
