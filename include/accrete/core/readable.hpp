#pragma once

// Numbers as text, the same in every locale.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iomanip>
#include <string>

#include "accrete/core/error.hpp"
#include "accrete/core/finite.hpp"
#include "accrete/core/types.hpp"

namespace accrete::detail {

/// The shortest text that reads back as `value`.
template <class Float>
std::string shortest(Float value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

/// With a decimal point and all the digits that tell one float, or one double, from the next.
inline std::string c_literal(double value, bool single) {
  return concat(&std::showpoint, std::setprecision(single ? 9 : 17), value, single ? "f" : "");
}

/// For people: to so many significant digits, but with no exponent below ten million. A missing
/// number is a dash.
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

/// "from 0 to 1", "at least 0", "at most 1" or "0.5". An end at ±`huge` is open.
inline std::string describe_range(double low, double high) {
  if (low == high) return rounded(low, 6);
  if (high == huge) return "at least " + rounded(low, 6);
  if (low == -huge) return "at most " + rounded(high, 6);
  return "from " + rounded(low, 6) + " to " + rounded(high, 6);
}

inline std::string percent(double share) {
  return is_nan(share) ? "-" : rounded(std::round(1000 * share) / 10, 4) + '%';
}

}  // namespace accrete::detail
