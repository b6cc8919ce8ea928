#pragma once

// When a staged descent changes its sample or its method, and when it has stalled.

#include <algorithm>
#include <cmath>

#include "accrete/objective/gauss_newton.hpp"
#include "accrete/trainers/detail/automatic_tuning.hpp"
#include "accrete/trainers/detail/interpolation.hpp"

namespace accrete::detail {

/// The method that takes over in double.
enum class Polish { quasi_newton, levenberg_marquardt, interpolation };

inline Polish polish_for(const Problem& problem) {
  if (!problem.loss->quadratic || problem.precision == Precision::single)
    return Polish::quasi_newton;
  const Architecture& net = problem.architecture;
  const auto& limits = automatic_tuning.interpolation;
  if (Interpolation::can_solve(problem) && problem.has_few_values() &&
      problem.values() <= limits.most_values && net.outputs() <= limits.most_outputs)
    return Polish::interpolation;
  // With more weights than values, quasi-Newton steps reach an exact fit sooner.
  if (problem.values() < net.size()) return Polish::quasi_newton;
  const bool affordable = GaussNewton::bytes(net) <= automatic_tuning.polish.most_bytes;
  return affordable ? Polish::levenberg_marquardt : Polish::quasi_newton;
}

/// Whether the polish is so cheap that steps in float would save nothing.
inline bool polishes_throughout(const Problem& problem) {
  return polish_for(problem) == Polish::interpolation && Interpolation::is_cheaper(problem) &&
         problem.values() <= automatic_tuning.interpolation.values_from_start;
}

/// Where a descent stands.
struct DescentStage {
  Polish polish = Polish::quasi_newton;
  bool polishing = false;
};

/// The fall that would take a cost down to a rival's; 0 if it is there already.
inline double gap_to(double rival, double cost) {
  return cost > rival ? std::log(cost / rival) : 0;
}

/// The fall over a window below which the steps in use no longer pay.
inline double least_fall(DescentStage stage, double cost) {
  if (stage.polish == Polish::quasi_newton) return automatic_tuning.tolerance;
  if (stage.polishing) return automatic_tuning.polish.least_fall;
  if (cost < automatic_tuning.float_limit) return automatic_tuning.descent.handover_fall;
  return automatic_tuning.tolerance;
}

/// Whether a window that led from `before` to `cost` paid, at a pace that can catch the rival.
inline bool keeps_falling(DescentStage stage, double before, double cost, double rival) {
  const bool interpolating = stage.polishing && stage.polish == Polish::interpolation;
  const double windows = interpolating ? automatic_tuning.interpolation.windows_to_catch_up
                                       : automatic_tuning.descent.windows_to_catch_up;
  const double fall = std::log(ratio(before, cost));
  return fall > std::max(least_fall(stage, cost), gap_to(rival, cost) / windows);
}

/// Of steps in float that have stalled: whether rounding is to blame, at a promising cost.
inline bool deserves_polish(bool line_search_failed, double cost, double rival) {
  const bool held_back = line_search_failed || cost < automatic_tuning.float_limit;
  return held_back && gap_to(rival, cost) <= automatic_tuning.polish.most_gap;
}

/// Whether a sample has little more to teach, given the falls on it and on all rows.
inline bool sample_is_spent(double sample_fall, double whole_fall) {
  return sample_fall < automatic_tuning.tolerance ||
         !improves(automatic_tuning.descent.carry_over * sample_fall, whole_fall);
}

}  // namespace accrete::detail
