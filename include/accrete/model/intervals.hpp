#pragma once

// The interval stage: how far the truth may lie from the networks' mean, in the networks' units.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/core/compiler.hpp"
#include "accrete/core/error.hpp"
#include "accrete/core/finite.hpp"

namespace accrete {

/// What one output's interval depends on.
struct Uncertainty {
  double value = 0;     ///< the committee's mean
  double spread = 0;    ///< the variance among its members
  double leverage = 0;  ///< the Laplace variance of the first member's output layer, over the noise
  double gap = 0;       ///< the variance that the committee's `Gaps` add
};

/// How many deviations an interval reaches down and up.
struct Reach {
  double below = 0;
  double above = 0;
};

namespace detail {

inline void check_level(double level) {
  require(is_finite(level) && level > 0 && level < 1,
          "an interval's level must lie between 0 and 1, not ", level);
}

/// Entry k of K quantiles is for the level (k + 1)/(K + 1). Beyond the last, the tail is taken to
/// be exponential.
inline double quantile_at(const std::vector<double>& quantiles, double level) {
  const auto count = static_cast<double>(quantiles.size());
  const double position = level * (count + 1);
  if (position >= count) return quantiles.back() * std::log(1 - level) / -std::log(count + 1);
  const auto above = static_cast<std::size_t>(position);
  const double below = above > 0 ? quantiles[above - 1] : 0;
  return std::lerp(below, quantiles[above], position - std::floor(position));
}

}  // namespace detail

/// An interval runs from value − below·deviation to value + above·deviation, where
///
///     deviation² = noise(value) + spread_weight·spread + leverage_weight·leverage + gap
///
/// and noise is linear between the knots and flat beyond them.
struct IntervalRule {
  std::vector<double> knots = {0};
  std::vector<double> noise = {1};
  double spread_weight = 0;
  double leverage_weight = 0;
  /// The reach on each side at evenly spaced levels; none if the model has not been calibrated.
  std::vector<double> below = {};
  std::vector<double> above = {};

  bool is_calibrated() const { return !below.empty(); }

  /// The knot at or below a value, and the share of the next one.
  std::pair<std::size_t, double> locate(double value) const noexcept {
    std::size_t k = 0;
    for (std::size_t next = 1; next < knots.size(); ++next) k += knots[next] <= value;
    if (k + 1 == knots.size() || value <= knots[0]) return {k, 0};
    return {k, (value - knots[k]) / (knots[k + 1] - knots[k])};
  }

  /// The part of the variance that comes of not knowing the function. `At` is an `Uncertainty`, or
  /// has its members as packs.
  template <class At = Uncertainty>
  ACCRETE_INLINE auto ignorance(const At& at) const noexcept {
    return spread_weight * at.spread + leverage_weight * at.leverage + at.gap;
  }

  template <class At = Uncertainty>
  ACCRETE_INLINE auto deviation(const At& at) const noexcept {
    using Number = decltype(at.value);
    using std::clamp, std::sqrt;
    Number level = noise[0];
    for (std::size_t k = 1; k < knots.size(); ++k) {
      const Number share =
          clamp((at.value - knots[k - 1]) / (knots[k] - knots[k - 1]), Number(0), Number(1));
      level = (1 - share) * level + share * noise[k];
    }
    return sqrt(level + ignorance(at));
  }

  Reach reach(double level) const {
    detail::check_level(level);
    return {detail::quantile_at(below, level), detail::quantile_at(above, level)};
  }

  void widen(double factor) {
    for (std::vector<double>* side : {&below, &above}) {
      for (double& quantile : *side) quantile *= factor;
    }
  }

  /// Makes both ends rise with the value, at any level up to `steady_level`: the deviation depends
  /// on nothing else, and where it changes faster than 1/reach, its low side is raised.
  void steady() {
    spread_weight = leverage_weight = 0;
    const auto [down, up] = reach(steady_level);
    // Between two knots, deviation′ ≤ (high − low)/(2·√low·distance).
    const auto raise = [&, most = std::max({down, up, 1.0})](std::size_t low, std::size_t high) {
      const double half = std::abs(knots[high] - knots[low]) / most;
      const double root = noise[high] / (std::sqrt(half * half + noise[high]) + half + 1e-300);
      noise[low] = std::max(noise[low], root * root);
    };
    for (std::size_t k = 1; k < knots.size(); ++k) raise(k, k - 1);
    for (std::size_t k = knots.size() - 1; k > 0; --k) raise(k - 1, k);
  }
  static constexpr double steady_level = 0.999;
};

}  // namespace accrete
