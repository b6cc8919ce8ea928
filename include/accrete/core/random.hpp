#pragma once

// Seeded random numbers that are the same under every standard library.

#include <cmath>
#include <cstdint>
#include <numbers>

#include "accrete/core/types.hpp"

namespace accrete {

/// SplitMix64. The standard library's distributions differ between versions; this does not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  /// In [0, count).
  Index below(Index count) { return static_cast<Index>(uniform() * static_cast<double>(count)); }

  /// Standard normal, by Box and Muller.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::uint64_t state_;
};

namespace detail {

/// The seed of an unrelated stream, one for each value of `branch`.
inline std::uint64_t derive_seed(std::uint64_t seed, Index branch) {
  return Random(Random(seed).bits() + static_cast<std::uint64_t>(branch)).bits();
}

}  // namespace detail
}  // namespace accrete
