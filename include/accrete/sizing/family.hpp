#pragma once

// Networks of several sizes, each with its errors.

#include <algorithm>
#include <optional>
#include <vector>

#include "accrete/net/mlp.hpp"

namespace accrete {

/// One size of a family and how it did.
struct SizeReport {
  Index hidden = 0;        ///< units in the last hidden layer
  double initial_mse = 0;  ///< before training at this size
  double mse = 0;
  std::optional<double> validation_mse = {};
  Index iterations = 0;
  double seconds = 0;  ///< since the family was started

  /// What sizes are judged by.
  double error() const { return validation_mse.value_or(mse); }
};

template <Real Scalar, Activation Unit>
struct FamilyMember : SizeReport {
  Mlp<Scalar, Unit> net;
};

/// Networks of several sizes for the same data, in the order in which they were made.
template <Real Scalar, Activation Unit>
struct Family {
  std::vector<FamilyMember<Scalar, Unit>> members = {};

  auto begin() const { return members.begin(); }
  auto end() const { return members.end(); }

  /// The first member with the lowest validation error or, without validation, training error.
  const FamilyMember<Scalar, Unit>& best() const {
    return *std::min_element(begin(), end(),
                             [](const auto& a, const auto& b) { return a.error() < b.error(); });
  }
};

}  // namespace accrete
