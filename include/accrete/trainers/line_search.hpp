#pragma once

#include <cmath>

#include "accrete/trainers/descent.hpp"

namespace accrete::detail {

/// Looks along a downhill direction, from factor 1, for a point that meets the weak Wolfe
/// conditions: the cost has fallen enough and the slope has flattened. Moves there and returns
/// the factor, or returns 0. The old gradient is then the descent's trial gradient.
inline double wolfe_search(Descent& descent, Point& point, const Vector& direction) {
  struct Sample {
    double factor, cost, slope;
  };
  const Sample start{0, point.cost, dot(descent.gradient(), direction)};
  if (!improves(start.slope, 0)) return 0;
  Sample low = start;
  double ceiling = huge;
  double factor = 1;
  for (int tries = 0; tries < 12; ++tries) {
    descent.move(point, factor, direction);
    const double cost = descent.evaluate();
    const Sample trial{factor, cost, dot(descent.trial_gradient(), direction)};
    if (improves(cost, std::min(low.cost, start.cost + 1e-4 * factor * start.slope))) {
      if (trial.slope >= 0.9 * start.slope || ceiling != huge || tries >= 8) {
        descent.accept(point);
        return factor;
      }
      low = trial;
      factor *= 4;
      continue;
    }
    // The minimum of the parabola through what is known, kept well inside the bracket
    ceiling = factor;
    const double width = ceiling - low.factor;
    const double rise = cost - low.cost - low.slope * width;
    const double share = is_finite(rise) ? ratio(-low.slope * width, 2 * rise) : 0;
    factor = low.factor + width * std::clamp(share, 0.1, 0.6);
  }
  return 0;
}

/// The loop of a quasi-Newton method. `Memory` turns each step and the change of gradient that
/// came with it into the next direction.
template <class Memory>
class QuasiNewton {
 public:
  QuasiNewton(Objective& objective, Memory memory) : descent_(objective), memory_(std::move(memory)) {}

  bool step(Point& point) {
    if (descent_.begin(point) || !advance(point)) {
      // Steepest descent, by as much as would halve the cost if it fell in a straight line
      const Vector& gradient = descent_.gradient();
      const double length = ratio(point.cost / 2, dot(gradient, gradient));
      const double scale = std::min(length, ratio(1, std::sqrt(dot(gradient, gradient))));
      memory_.reset(scale);
      direction_ = zeros(gradient.size());
      add_scaled(direction_, -scale, gradient);
      return advance(point);
    }
    return true;
  }

 private:
  bool advance(Point& point) {
    const double factor = wolfe_search(descent_, point, direction_);
    if (factor == 0) return false;
    memory_.update(factor, descent_.trial_gradient(), descent_.gradient(), direction_);
    return true;
  }

  Descent descent_;
  Memory memory_;
  Vector direction_;
};

}  // namespace accrete::detail
