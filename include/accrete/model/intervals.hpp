#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "accrete/core/error.hpp"
#include "accrete/core/indices.hpp"
#include "accrete/data/subsets.hpp"
#include "accrete/kernel/algebra.hpp"

namespace accrete {

/// What one output's interval depends on, in the networks' units.
struct Uncertainty {
  double value = 0;     ///< the committee's mean
  double spread = 0;    ///< the variance among its members
  double leverage = 0;  ///< the Laplace variance of the first member's output layer, over the noise
};

/// The interval of one output is value ± multiplier(level)·deviation, where
///
///     deviation² = noise(value) + spread_weight·spread + leverage_weight·leverage
///
/// and noise is linear between the knots and flat beyond them.
struct IntervalRule {
  std::vector<double> knots = {0};
  std::vector<double> noise = {1};
  double spread_weight = 0;
  double leverage_weight = 0;
  /// Of |residual|/deviation on held-out rows: entry k of K is the quantile (k + 1)/(K + 1).
  std::vector<double> quantiles = {1};

  /// The knot at or below a value, and the share of the next one.
  std::pair<std::size_t, double> locate(double value) const noexcept {
    std::size_t k = 0;
    for (std::size_t next = 1; next < knots.size(); ++next) k += knots[next] <= value;
    if (k + 1 == knots.size() || value <= knots[0]) return {k, 0};
    return {k, (value - knots[k]) / (knots[k + 1] - knots[k])};
  }

  ACCRETE_OUTLINE double deviation(Uncertainty at) const noexcept {
    const auto [k, share] = locate(at.value);
    const double level = noise[k] + share * (noise[std::min(k + 1, noise.size() - 1)] - noise[k]);
    return std::sqrt(level + spread_weight * at.spread + leverage_weight * at.leverage);
  }

  void widen(double factor) {
    for (double& quantile : quantiles) quantile *= factor;
  }

  /// Beyond the last quantile the tail is taken to be exponential.
  ACCRETE_OUTLINE double multiplier(double level) const {
    detail::require(is_finite(level) && level > 0 && level < 1,
                    "an interval's level must lie between 0 and 1, not ", level);
    const auto count = static_cast<double>(quantiles.size());
    const double position = level * (count + 1);
    if (position >= count) return quantiles.back() * std::log(1 - level) / -std::log(count + 1);
    const auto above = static_cast<std::size_t>(position);
    const double below = above > 0 ? quantiles[above - 1] : 0;
    return below + (position - std::floor(position)) * (quantiles[above] - below);
  }
};

/// A prediction for a row that the networks did not train on.
struct HeldOutCase {
  Uncertainty uncertainty;
  double residual = 0;
};

namespace detail {

/// The value below which a share of the sorted values lie.
ACCRETE_OUTLINE inline double quantile(const std::vector<double>& sorted, double share) {
  return sorted[static_cast<std::size_t>(
      std::lround(share * static_cast<double>(sorted.size() - 1)))];
}

/// Entry k is the least value that has a share (k + 1)/(count + 1) of the weight at or below it,
/// counting one more row of typical weight above them all: the row that is to be predicted.
ACCRETE_LAZY std::vector<double> conformal_quantiles(const std::vector<double>& values,
                                                     const std::vector<double>& weights,
                                                     std::size_t count) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double typical = dot(weights.data(), weights.data(), std::ssize(weights)) / total;
  const double step = (1 - 1e-9) * (total + typical) / static_cast<double>(count + 1);
  const std::vector<Index> falling = largest(values, std::ssize(values));
  std::vector<double> quantiles(count);
  std::size_t left = falling.size();
  double below = 0;
  for (std::size_t k = 0; k < count; ++k) {
    while (left > 0 && below < static_cast<double>(k + 1) * step)
      below += weights.data()[falling[--left]];
    quantiles[k] = values.data()[falling[left]];
  }
  return quantiles;
}

/// One multiplicative step towards the most likely coefficients, which keeps them positive.
/// The residuals are taken as Student's t, so that a few large ones do not set the shape.
ACCRETE_LAZY void refine_variances(IntervalRule& rule, const std::vector<HeldOutCase>& cases,
                                   const std::vector<double>& weights) {
  constexpr double freedom = 4;
  const std::size_t knots = rule.knots.size();
  std::vector<double> seen(knots + 2);
  std::vector<double> expected(knots + 2);
  const double* weight = weights.data();
  for (const auto& [at, residual] : cases) {
    const double variance = std::pow(rule.deviation(at), 2);
    const double precision = *weight++ / variance;
    const double surprise =
        (freedom + 1) * residual * residual / (freedom * variance + residual * residual);
    const auto add = [&](std::size_t term, double amount) {
      seen[term] += amount * surprise * precision;
      expected[term] += amount * precision;
    };
    const auto [k, share] = rule.locate(at.value);
    add(k, 1 - share);
    add(k + 1, share);
    add(knots, at.spread);
    add(knots + 1, at.leverage);
  }
  const auto factor = [&](std::size_t term) {
    return expected[term] > 0 ? seen[term] / expected[term] : 1;
  };
  for (std::size_t k = 0; k < knots; ++k)
    rule.noise[k] = std::max(rule.noise[k] * factor(k), 1e-30);
  // Far from the data these two terms are all that widens the interval, so they keep a floor.
  rule.spread_weight = std::max(rule.spread_weight * factor(knots), 0.25);
  const double mean_noise =
      dot(rule.noise.data(), filled(std::ssize(rule.noise), 1).data(), std::ssize(rule.noise)) /
      static_cast<double>(knots);
  rule.leverage_weight = std::max(rule.leverage_weight * factor(knots + 1), 0.25 * mean_noise);
}

}  // namespace detail

/// Fits the deviation's shape to held-out residuals, then takes their quantiles. Each case has a
/// weight.
ACCRETE_LAZY IntervalRule calibrate_interval(const std::vector<HeldOutCase>& cases,
                                             const std::vector<double>& weights) {
  std::vector<double> values(cases.size());
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double energy = 1e-30;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    values[i] = cases[i].uncertainty.value;
    energy += cases[i].residual * cases[i].residual * weights[i] / total;
  }
  std::sort(values.begin(), values.end());
  IntervalRule rule{.knots = {}, .spread_weight = 0.5, .leverage_weight = energy};
  const std::size_t knots = std::clamp<std::size_t>(cases.size() / 50, 1, 6);
  for (std::size_t k = 0; k < knots; ++k) {
    const double knot = detail::quantile(
        values, (static_cast<double>(k) + 0.3) / (static_cast<double>(knots) - 0.4));
    if (k == 0 || knot > rule.knots.back() + 1e-3) rule.knots.push_back(knot);
  }
  rule.noise = std::vector<double>(rule.knots.size(), energy / 2);
  for (int round = 0; round < 25; ++round) detail::refine_variances(rule, cases, weights);

  for (std::size_t i = 0; i < cases.size(); ++i)
    values[i] = std::abs(cases[i].residual) / rule.deviation(cases[i].uncertainty);
  rule.quantiles =
      detail::conformal_quantiles(values, weights, std::min<std::size_t>(values.size(), 199));
  return rule;
}

}  // namespace accrete
