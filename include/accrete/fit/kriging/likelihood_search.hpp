#pragma once

// Finds the likeliest lengths and nugget of a Gaussian process.

#include <algorithm>
#include <cmath>
#include <utility>

#include "accrete/fit/kriging/gaussian_process.hpp"
#include "accrete/trainers/detail/dense_inverse.hpp"

namespace accrete::detail {

struct Tuned {
  Hyperparameters hyper;
  double cost = huge;
};

/// Lengths at which standardised points usually lie so many of them apart, and a little noise.
inline Hyperparameters first_guess(Kernel kernel, Index features, double lengths_apart) {
  Vector logs = Vector::Constant(features + 1, std::log(lengths_apart / std::sqrt(2.0 * features)));
  logs[features] = std::log(1e-3);
  return {kernel, std::move(logs)};
}

/// BFGS on the cost, with a weak prior that keeps a few points from sending a length to 0 or
/// infinity: a factor of 20 either way for the lengths, and of 20,000 for the nugget. It ends when
/// two steps in a row gain under a twentieth of a nat.
inline Tuned tune(GaussianProcess& process, Hyperparameters start, int steps) {
  const Vector centre = first_guess(start.kernel, process.features(), 1).logs;
  Vector precision = Vector::Constant(centre.size(), 1.0 / 9);
  precision[process.features()] = 1.0 / 100;
  const auto pull = [&](const Vector& logs) -> Vector {
    return precision.cwiseProduct(logs - centre);
  };
  const auto cost_at = [&](const Hyperparameters& hyper) {
    const double cost = process.condition(hyper);
    return improves(cost, huge) ? cost + dot(pull(hyper.logs), hyper.logs - centre) / 2 : huge;
  };

  // More points need a larger nugget to be told apart.
  Tuned best{std::move(start)};
  for (int tries = 0; (best.cost = cost_at(best.hyper)) == huge; ++tries) {
    if (tries == 8) return best;
    best.hyper.logs[process.features()] += 4;
  }
  Vector gradient = process.gradient() + pull(best.hyper.logs);
  DenseInverse<double> inverse(gradient.size());
  inverse.reset(1 / (1 + gradient.cwiseAbs().maxCoeff()));
  Vector direction = inverse.downhill(gradient);
  for (int idle = 0; steps > 0 && idle < 2 && all_finite(direction); --steps) {
    Tuned trial = best;
    double factor = std::min(1.0, ratio(3, direction.cwiseAbs().maxCoeff()));
    for (int halvings = 0; halvings < 5; ++halvings, factor /= 3) {
      trial.hyper.logs = best.hyper.logs + factor * direction;
      trial.cost = cost_at(trial.hyper);
      if (trial.cost < best.cost) break;
    }
    if (trial.cost >= best.cost) break;
    idle = best.cost - trial.cost < 0.05 ? idle + 1 : 0;
    best = std::move(trial);
    const Vector old_gradient = std::exchange(gradient, process.gradient() + pull(best.hyper.logs));
    inverse.update(factor, old_gradient, gradient, direction);
  }
  return best;
}

}  // namespace accrete::detail
