#pragma once

// How to make one network of a committee, and what that costs.

#include <algorithm>
#include <cmath>
#include <string>

#include "accrete/data/stored_rows.hpp"
#include "accrete/fit/prepare/tuning.hpp"
#include "accrete/objective/work.hpp"

namespace accrete::detail {

struct Recipe {
  enum class Method {
    evidence,     ///< Bayesian regularisation
    fixed_decay,  ///< quasi-Newton steps to a minimum
    anchored,     ///< the same from earlier weights, with the decay towards those
    adam,
  };

  /// Adam's.
  static constexpr Index batch = 128;

  Method method = Method::evidence;
  Architecture architecture;
  Index steps = 0;
  /// Unless the evidence sets it: the penalty on the sum of the losses.
  double decay = 0;
  /// Train on decorrelated features, whose prior suits a signal that lies in small differences.
  bool decorrelate = false;
  /// The deviation of the net functions at the start.
  double steepness = 0.5;
  /// Whether its features include ramps along each input.
  bool binned = false;

  static bool evidence_affordable(const Architecture& net) {
    return GaussNewton::bytes(net) <= static_cast<double>(cache_bytes);
  }

  /// Adam's: lower for wider layers, and for units that saturate. Tuned.
  double rate() const {
    const auto width = static_cast<double>(architecture.layer(0).units);
    return (architecture.activation().rectifies() ? 0.12 : 0.064) / std::sqrt(width);
  }

  /// The cost of one step on this many rows, each of which takes so many `sweeps`. Evidence updates
  /// take nearly as long as the steps.
  double step_work(Index rows, Index sweeps = 1) const {
    if (method == Method::adam) {
      return static_cast<double>(sweeps * std::min(batch, rows)) * work::gradient(architecture) +
             1.5 * static_cast<double>(architecture.size()) + 500;
    }
    return work::quasi_newton(architecture, sweeps * std::min(rows, FitTuning::most_batch_rows)) *
           (method == Method::evidence ? 1.7 : 1);
  }
  double work(Index rows, Index sweeps = 1) const {
    return static_cast<double>(steps) * step_work(rows, sweeps);
  }

  std::string describe() const {
    const std::string training =
        method == Method::evidence
            ? ", Bayesian regularisation"
            : concat(method == Method::adam ? ", Adam" : "", ", weight decay ", decay);
    return accrete::describe(architecture) + training +
           (decorrelate ? ", decorrelated inputs" : "") +
           (binned ? ", piecewise-linear inputs" : "");
  }
};

}  // namespace accrete::detail
