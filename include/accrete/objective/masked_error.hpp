#pragma once

// Squared error for tables in which some targets are missing.

#include "accrete/objective/losses.hpp"

namespace accrete::detail {

/// ℓ = Σ c·(y − t)², where a cell's weight c is 0 if its target is `absent`, and else 1. A number
/// marks such cells because kernels built with -ffast-math could not see a NaN.
struct MaskedSquaredError : SquaredError {
  static constexpr double absent = 0x1p100;

  template <Real T>
  static double evaluate(Signals<T>& block) {
    const auto residual = [](auto y, auto t)
                              ACCRETE_KERNEL { return (y - t) * lesser(absent - t, 1); };
    map(block.outputs(), residual, block.outputs(), block.targets());
    fill_packs(block.targets(), 0);
    return SquaredError::evaluate(block);
  }
};

}  // namespace accrete::detail
