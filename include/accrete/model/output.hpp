#pragma once

// The output stage: from the networks' mean to a value and an interval in the user's units.

#include <algorithm>

#include "accrete/model/intervals.hpp"
#include "accrete/model/scalar_map.hpp"

namespace accrete {

struct Interval {
  double low = 0;
  double high = 0;
};

/// With u the networks' mean, a target's value is (map(u − smear) + map(u + smear))/2, held between
/// `least` and `most`. Under a curved map, map(u) alone would be the median and not the mean.
/// An interval's ends are formed before the map, so they inherit its skew and its bounds.
struct Output {
  Index target = 0;
  ScalarMap map = {};
  double smear = 0;
  double least = -huge;
  double most = huge;
  IntervalRule interval = {};

  /// For a double or a pack of them.
  template <class Number>
  ACCRETE_INLINE Number value(const Number& u) const noexcept {
    return bounded<Number>(smear == 0 ? map(u) : 0.5 * (map(u - smear) + map(u + smear)));
  }

  /// The curve through which the networks see the target.
  Curve scale() const { return detail::facts_of(map.curve).inverse; }

  double slope(double u) const noexcept {
    const double y = value(u);
    return y > least && y < most ? (map.slope(u - smear) + map.slope(u + smear)) / 2 : 0;
  }

  /// So many deviations above the networks' mean, or below it if negative.
  template <class Number>
  ACCRETE_INLINE Number end(const Number& u, const Number& deviation, double reach) const noexcept {
    return bounded<Number>(map(u + reach * deviation));
  }

  Interval ends(const Uncertainty& at, Reach reach) const noexcept {
    const double deviation = interval.deviation(at);
    return {end(at.value, deviation, -reach.below), end(at.value, deviation, reach.above)};
  }

 private:
  template <class Number>
  ACCRETE_INLINE Number bounded(const Number& y) const noexcept {
    using std::clamp;
    return clamp(y, Number(least), Number(most));
  }
};

}  // namespace accrete
