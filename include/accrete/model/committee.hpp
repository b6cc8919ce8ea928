#pragma once

// Networks that predict some of a model's targets together, with the stages around them.

#include <optional>
#include <vector>

#include "accrete/model/features.hpp"
#include "accrete/model/output.hpp"
#include "accrete/net/architecture.hpp"

namespace accrete {

/// Stretches of single inputs where the model is less sure than held-out rows suggest: between the
/// levels of a designed experiment, and around a peak that it has not resolved. Each is a ramp r
/// from 0 to 1, and adds (4·r·(1 − r))² times its variance.
struct Gaps {
  std::vector<Feature> ramps = {};
  /// A row for each output and a column for each ramp.
  Matrix variances = {};

  template <class Number>
  ACCRETE_INLINE static Number share(const Number& r) {
    return 16 * r * r * (1 - r) * (1 - r);
  }
};

/// features → the mean of the members → outputs. A classifier's networks give a score for each
/// class, and it has no `outputs`.
struct Committee {
  std::vector<Feature> features = {};
  std::vector<Output> outputs = {};
  std::vector<Network> members = {};
  /// leverage = ‖laplace·a‖² for the first member's output basis a. Lower triangular, or empty.
  Matrix laplace = {};
  Gaps gaps = {};
  /// From the features to the logarithm of a variance for each output, which adds to the members'
  /// spread. A single network that was taught by kriging knows its doubts through this.
  std::optional<Network> log_variance = {};
  /// Its outputs are held within this, so that float can hold the variance.
  static constexpr double log_variance_limit = 70;

  template <class Number>
  ACCRETE_INLINE static Number taught_variance(const Number& output) {
    using std::clamp, std::exp;
    return exp(clamp(output, Number(-log_variance_limit), Number(log_variance_limit)));
  }

  Index width() const { return members.front().architecture.outputs(); }
  Index weights() const {
    Index count = log_variance ? log_variance->weights.size() : 0;
    for (const Network& member : members) count += member.weights.size();
    return count;
  }
};

}  // namespace accrete
