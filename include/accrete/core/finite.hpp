#pragma once

// Tests for NaN and infinity that hold under -ffast-math too.

#include <bit>
#include <cstdint>

namespace accrete {
namespace detail {

inline constexpr std::uint64_t infinity_bits = 0x7FF0000000000000;

/// Under -ffast-math compilers fold std::isfinite, and bit tests that they recognise, to a
/// constant. They cannot see through a volatile.
inline std::uint64_t magnitude_bits(double value) noexcept {
  const volatile auto bits = std::bit_cast<std::uint64_t>(value);
  return bits & (~std::uint64_t{0} >> 1);
}

}  // namespace detail

/// The value that marks a missing number.
inline constexpr double missing = std::bit_cast<double>(std::uint64_t{0x7FF8000000000000});

inline bool is_finite(double value) noexcept {
  return detail::magnitude_bits(value) < detail::infinity_bits;
}

inline bool is_nan(double value) noexcept {
  return detail::magnitude_bits(value) > detail::infinity_bits;
}

namespace detail {

/// a < b, and false if a is NaN or infinite: the test that a trial step must pass.
inline bool improves(double a, double b) noexcept { return is_finite(a) && a < b; }

}  // namespace detail
}  // namespace accrete
