// The compiled peers. Each trains until its Stopwatch ends the process.
#pragma once

#include <cmath>
#include <random>
#include <span>

#include "../problem.hpp"

namespace race {

void run_alglib(const Problem& problem);
void run_ceres(const Problem& problem);
void run_fann(const Problem& problem);
void run_opencv(const Problem& problem);

// Small enough that no unit starts saturated on standardised inputs.
inline double initial_weight_bound(const Problem& problem) {
  return std::sqrt(6.0 / static_cast<double>(problem.inputs + problem.hidden));
}

inline void randomise(std::span<double> weights, const Problem& problem, std::mt19937_64& random) {
  const double bound = initial_weight_bound(problem);
  std::uniform_real_distribution<double> uniform(-bound, bound);
  for (double& weight : weights) weight = uniform(random);
}

}  // namespace race
