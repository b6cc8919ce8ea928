#pragma once

// The last stage of a periodic target: from a predicted cosine and sine to their angle.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "accrete/core/finite.hpp"

namespace accrete {
namespace detail {

/// x, moved by whole periods to lie from `start` to `start + period`.
inline double wrapped(double x, double start, double period) noexcept {
  const double turns = (x - start) / period;
  const double whole = std::floor(turns);
  return is_finite(turns) && whole != 0 ? start + period * (turns - whole) : x;
}

}  // namespace detail

/// Networks cannot jump from the end of a period to its start, so they predict a point (c, s) on a
/// circle, and the target is its direction.
struct Circle {
  /// 0 for a target that is not periodic.
  double period = 0;
  /// Values lie from here to one period on.
  double origin = 0;
  /// Calibrates the interval.
  double widening = 1;

  double per_radian() const noexcept { return period / (2 * std::numbers::pi); }

  double value(double c, double s) const noexcept {
    return detail::wrapped(per_radian() * std::atan2(s, c), origin, period);
  }

  /// Of the value, as c and s change at these rates.
  double slope(double c, double s, double c_rate, double s_rate) const noexcept {
    return per_radian() * (c * s_rate - s * c_rate) / square_radius(c, s);
  }

  /// Of the value, from those of c and s.
  double spread(double c, double s, double c_spread, double s_spread) const noexcept {
    return per_radian() * std::hypot(s * c_spread, c * s_spread) / square_radius(c, s);
  }

  /// Of the value's interval, from the whole widths of those for c and s. Near the centre it
  /// fills the whole period.
  double half_width(double c, double s, double c_width, double s_width) const noexcept {
    return std::min(widening * spread(c, s, c_width, s_width), period) / 2;
  }

  /// y, moved by whole periods to lie nearest to another value.
  double beside(double y, double other) const noexcept {
    return period > 0 ? detail::wrapped(y, other - period / 2, period) : y;
  }

  /// Keeps a division by the square radius finite, in float too.
  static constexpr double least_square_radius = 1e-20;

 private:
  static double square_radius(double c, double s) noexcept {
    return c * c + s * s + least_square_radius;
  }
};

}  // namespace accrete
