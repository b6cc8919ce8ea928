#pragma once

// BFGS for a smooth function of a few variables, such as lengths or a design.

#include <algorithm>
#include <utility>

#include "accrete/core/function_ref.hpp"
#include "accrete/trainers/detail/dense_inverse.hpp"

namespace accrete::detail {

struct SmallSearch {
  int steps = 0;
  /// It ends when two steps in a row gain less.
  double least_gain = 0;
  /// In any variable.
  double longest_step = 1;
  /// For one step, each a third as long as the one before.
  int tries = 5;

  /// Moves downhill from a point whose cost has just been taken. `cost` may return `huge`, and
  /// `gradient` is asked only about the point that `cost` was given last.
  void minimise(Point& best, FunctionRef<double(const Vector&)> cost,
                FunctionRef<Vector(const Vector&)> gradient) const {
    Vector slope = gradient(best.weights);
    DenseInverse<double> inverse(slope.size());
    inverse.reset(1 / (1 + slope.cwiseAbs().maxCoeff()));
    Vector direction = inverse.downhill(slope);
    for (int step = 0, idle = 0; step < steps && idle < 2 && all_finite(direction); ++step) {
      Point trial;
      double factor = std::min(1.0, ratio(longest_step, direction.cwiseAbs().maxCoeff()));
      for (int tried = 0; tried < tries; ++tried, factor /= 3) {
        trial.weights = best.weights + factor * direction;
        trial.cost = cost(trial.weights);
        if (improves(trial.cost, best.cost)) break;
      }
      if (!improves(trial.cost, best.cost)) break;
      idle = best.cost - trial.cost < least_gain ? idle + 1 : 0;
      best = std::move(trial);
      const Vector old_slope = std::exchange(slope, gradient(best.weights));
      inverse.update(factor, old_slope, slope, direction);
    }
  }
};

}  // namespace accrete::detail
