#pragma once

// Numbers for people to read. A missing one is a dash.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "accrete/core/finite.hpp"

namespace accrete::detail {

/// To so many significant digits, but with no exponent below ten million.
inline std::string rounded(double value, int digits = 3) {
  if (is_nan(value)) return "-";
  const double size = std::abs(value);
  if (size >= 1 && size < 1e7)
    digits = (std::max)(digits, 1 + static_cast<int>(std::log10(size + 0.5)));
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), size == 0 ? 0 : value,
                                     std::chars_format::general, digits)
                           .ptr};
}

inline std::string percent(double share) {
  return is_nan(share) ? "-" : rounded(std::round(1000 * share) / 10, 4) + '%';
}

}  // namespace accrete::detail
