#pragma once

// How Levenberg-Marquardt's damping rises and falls.

#include <algorithm>
#include <cmath>
#include <optional>

#include "accrete/core/function_ref.hpp"

namespace accrete::detail {

/// Nielsen's rule for Levenberg-Marquardt's λ. It raises `damping` ever faster until `attempt`
/// takes a step and returns its gain, the share of the predicted fall that came true, and then sets
/// the damping from that gain. Returns false if no attempt succeeds.
inline bool search_damping(double& damping, FunctionRef<std::optional<double>()> attempt) {
  // Ten failures multiply λ by 2⁵⁵: a step that short is lost in the weights' rounding.
  for (int failures = 1; failures <= 10; ++failures) {
    if (const std::optional<double> gain = attempt()) {
      damping *= std::max(1.0 / 3, 1 - std::pow(2 * *gain - 1, 3));
      return true;
    }
    damping *= 1 << failures;
  }
  return false;
}

}  // namespace accrete::detail
