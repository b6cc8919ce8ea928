#pragma once

// Fits intervals, smears and temperatures to held-out predictions.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/model/held_out.hpp"

namespace accrete::detail {

struct CalibrationTuning {
  /// Residuals are taken as Student's t with so many degrees of freedom, so that a few large ones
  /// do not set the interval's shape.
  static constexpr double freedom = 4;
  /// A variance from 50 rows is good to 20%. More knots than six gained nothing on the tables.
  static constexpr std::size_t rows_per_knot = 50;
  static constexpr std::size_t most_knots = 6;
  /// Rounds of the fit of the variances, by when they change by under 1%.
  static constexpr int rounds = 25;
  /// Far from the data, spread and leverage are all that widens an interval, and held-out rows
  /// are seldom there. So each keeps this share of its natural weight.
  static constexpr double least_weight = 0.25;
  /// Up to so many rows the noise is at least the usual ignorance, and then the share falls off.
  static constexpr double telling_rows = 10;
  /// Levels in steps of 0.5%; or of 2.5% where the targets are so many that they would fill a file.
  static constexpr std::size_t quantiles(Index targets) { return targets <= 100 ? 199 : 39; }
  /// In the networks' units: what rounding leaves of an exact fit.
  static constexpr double least_deviation = 1e-12;
  /// Robust deviations, beyond which a residual counts for no more in the smear.
  static constexpr double smear_limit = 4;
};

/// The value below which a share of the sorted values lie.
inline double quantile(const std::vector<double>& sorted, double share) {
  return sorted[std::lround(share * static_cast<double>(sorted.size() - 1))];
}

/// The median, and the median absolute deviation scaled to be the standard one of a Gaussian.
struct RobustSpread {
  double centre = 0;
  double deviation = 0;

  static RobustSpread of(std::vector<double> values) {
    if (values.empty()) return {};
    const auto median = [&] {
      const auto middle = values.begin() + std::ssize(values) / 2;
      std::nth_element(values.begin(), middle, values.end());
      return *middle;
    };
    const double centre = median();
    for (double& value : values) value = std::abs(value - centre);
    return {centre, 1.4826 * median()};
  }
};

/// (Σw)²/Σw²: as many equal rows would tell as much.
inline double effective_count(const std::vector<double>& weights) {
  const double top = weights.empty() ? 0 : *std::max_element(weights.begin(), weights.end());
  double sum = 0;
  double squares = 0;
  for (const double weight : weights) {
    sum += ratio(weight, top);
    squares += std::pow(ratio(weight, top), 2);
  }
  return ratio(sum * sum, squares);
}

/// A function of each cell that is not missing.
template <class Function>
std::vector<double> collect(const Cases& cases, const Function& f) {
  std::vector<double> values;
  for (const HeldOutCase& each : cases) {
    if (each.weight > 0) values.push_back(f(each));
  }
  return values;
}

/// The root of a function that rises from `low` to `high`, to a millionth of that range.
inline double bisect(double low, double high, FunctionRef<double(double)> f) {
  for (int halving = 0; halving < 20; ++halving) {
    const double middle = (low + high) / 2;
    (f(middle) > 0 ? high : low) = middle;
  }
  return (low + high) / 2;
}

/// For each level, the least value with that share of the weight at or below it, counting one more
/// row of typical weight above them all: the row that is to be predicted. Levels must rise.
inline std::vector<double> conformal_quantiles(const std::vector<double>& values,
                                               const std::vector<double>& weights,
                                               const std::vector<double>& levels) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double typical = dot(weights.data(), weights.data(), std::ssize(weights)) / total;
  const std::vector<Index> falling = largest(values, std::ssize(values));
  std::vector<double> quantiles;
  std::size_t left = falling.size();
  double below = 0;
  for (const double level : levels) {
    while (left > 0 && below < (1 - 1e-9) * level * (total + typical))
      below += weights[falling[--left]];
    quantiles.push_back(values[falling[left]]);
  }
  return quantiles;
}

/// One multiplicative step towards the most likely coefficients, which keeps them positive.
inline void refine_variances(IntervalRule& rule, const Cases& cases) {
  using Tuning = CalibrationTuning;
  const std::size_t knots = rule.knots.size();
  std::vector<double> seen(knots + 2);
  std::vector<double> expected(knots + 2);
  for (const HeldOutCase& each : cases) {
    const double variance = std::pow(rule.deviation(each.uncertainty), 2);
    const double square = each.residual * each.residual;
    const double surprise = (Tuning::freedom + 1) * square / (Tuning::freedom * variance + square);
    const auto add = [&](std::size_t term, double amount) {
      seen[term] += amount * surprise * each.weight / variance;
      expected[term] += amount * each.weight / variance;
    };
    const auto [k, share] = rule.locate(each.uncertainty.value);
    add(k, 1 - share);
    add(k + 1, share);
    add(knots, each.uncertainty.spread);
    add(knots + 1, each.uncertainty.leverage);
  }
  const auto factor = [&](std::size_t term) {
    return expected[term] > 0 ? seen[term] / expected[term] : 1;
  };
  for (std::size_t k = 0; k < knots; ++k)
    rule.noise[k] = std::max(rule.noise[k] * factor(k), std::pow(Tuning::least_deviation, 2));
  const double mean_noise =
      std::accumulate(rule.noise.begin(), rule.noise.end(), 0.0) / static_cast<double>(knots);
  rule.spread_weight = std::max(rule.spread_weight * factor(knots), Tuning::least_weight);
  rule.leverage_weight =
      std::max(rule.leverage_weight * factor(knots + 1), Tuning::least_weight * mean_noise);
}

/// The deviation that makes the residuals most likely.
inline IntervalRule fit_deviation(const Cases& cases) {
  using Tuning = CalibrationTuning;
  std::vector<double> values = collect(cases, [](const auto& c) { return c.uncertainty.value; });
  std::sort(values.begin(), values.end());
  const double energy = std::pow(Tuning::least_deviation, 2) + mean_square(cases);
  IntervalRule rule{.knots = {}, .spread_weight = 0.5, .leverage_weight = energy};
  const auto knots =
      std::clamp<std::size_t>(values.size() / Tuning::rows_per_knot, 1, Tuning::most_knots);
  for (std::size_t k = 0; k < knots; ++k) {
    // Evenly by rank, with the outer knots well inside the data
    const double knot =
        quantile(values, (static_cast<double>(k) + 0.3) / (static_cast<double>(knots) - 0.4));
    if (k == 0 || knot > rule.knots.back() + 1e-3) rule.knots.push_back(knot);
  }
  rule.noise.assign(rule.knots.size(), energy / 2);
  for (int round = 0; round < Tuning::rounds; ++round) refine_variances(rule, cases);
  // Where the model is surer than at any held-out row, nothing shows how well it does; and a few
  // rows cannot tell noise from ignorance at all.
  const std::vector<double> ignorance =
      collect(cases, [&](const auto& c) { return rule.ignorance(c.uncertainty); });
  const double usual = RobustSpread::of(ignorance).centre;
  const double least = std::max(
      *std::min_element(ignorance.begin(), ignorance.end()),
      usual *
          std::min(1.0, std::pow(Tuning::telling_rows / static_cast<double>(values.size()), 2)));
  for (double& noise : rule.noise) noise = std::max(noise, least);
  return rule;
}

/// Whether the tenth of the scores that lie furthest out favour one side beyond chance. Unless they
/// do, both sides share one reach, which halves the rows that it takes.
inline bool is_skewed(const std::vector<double>& scores, const std::vector<double>& sizes) {
  const std::vector<Index> outer = largest(sizes, std::ssize(sizes) / 10);
  double balance = 0;
  for (const Index k : outer) balance += scores[k] > 0 ? 1 : -1;
  return balance * balance > 4 * static_cast<double>(outer.size());
}

/// The rule with the conformal quantiles of the residuals over its deviation. Residuals that share
/// a `drift` show no skew, as the next one may go the other way.
inline IntervalRule with_reaches(IntervalRule rule, const Cases& cases, Index targets, bool drift) {
  const std::vector<double> weights = collect(cases, [](const auto& c) { return c.weight; });
  std::vector<double> scores =
      collect(cases, [&](const auto& c) { return c.residual / rule.deviation(c.uncertainty); });
  std::vector<double> sizes = scores;
  // Even where every residual is 0, the next may be one rounding away.
  const bool exact = rule.noise.front() <= std::pow(CalibrationTuning::least_deviation, 2);
  for (double& size : sizes) size = std::max(std::abs(size), exact ? 1.0 : 0.0);

  std::vector<double> levels(std::min(scores.size(), CalibrationTuning::quantiles(targets)));
  for (std::size_t k = 0; k < levels.size(); ++k)
    levels[k] = static_cast<double>(k + 1) / static_cast<double>(levels.size() + 1);
  rule.below = rule.above = conformal_quantiles(sizes, weights, levels);
  // The deviation's three weights were fitted to these same residuals.
  rule.widen(1 + 3 / effective_count(weights));
  if (exact || drift || !is_skewed(scores, sizes)) return rule;

  for (double& level : levels) level = (1 + level) / 2;
  for (std::vector<double>* side : {&rule.above, &rule.below}) {
    *side = conformal_quantiles(scores, weights, levels);
    for (double& reach : *side) reach = std::max(reach, 0.0);
    for (double& score : scores) score = -score;
  }
  return rule;
}

inline IntervalRule calibrate_interval(const Cases& cases, Index targets = 1, bool drift = false) {
  return with_reaches(fit_deviation(cases), cases, targets, drift);
}

/// One whose ends rise with the value. Making them so raises the noise, which needs less reach
/// then.
inline IntervalRule calibrate_steady_interval(Cases cases, Index targets, bool drift = false) {
  for (HeldOutCase& c : cases) c.uncertainty = {c.uncertainty.value};
  IntervalRule rule = calibrate_interval(cases, targets, drift);
  rule.steady();
  rule = with_reaches(std::move(rule), cases, targets, drift);
  rule.steady();
  return rule;
}

/// Where a few rows make up most of the noise, a 90% interval spans less than the 3.29 deviations
/// of a Gaussian. A variance that is added afterwards must be so many times larger, to span them.
inline double gaussian_shortfall(const IntervalRule& rule) {
  const Reach reach = rule.reach(0.9);
  return std::pow(std::max(1.0, ratio(3.29, reach.above + reach.below)), 2);
}

/// The smear whose two points have the same mean through the map as all the residuals have, about
/// a typical prediction (after Duan 1983).
inline double calibrate_smear(const ScalarMap& map, const Cases& cases) {
  if (map.is_straight()) return 0;
  const RobustSpread spread =
      RobustSpread::of(collect(cases, [](const auto& c) { return c.residual; }));
  const double limit = CalibrationTuning::smear_limit * spread.deviation;
  const auto held = [&](const HeldOutCase& c) {
    return std::clamp(c.residual - spread.centre, -limit, limit);
  };
  const double u = weighted_mean(cases, [](const auto& c) { return c.uncertainty.value; });
  const double shift = u - weighted_mean(cases, held);
  const double mean = weighted_mean(cases, [&](const auto& c) { return map(shift + held(c)); });
  const auto excess = [&](double s) { return (map(u - s) + map(u + s)) / 2 - mean; };
  // Where the map is not convex, the residuals' own deviation is right to the second order.
  const double plain = weighted_rms(cases, [&](const auto& c) { return held(c) + shift - u; });
  return excess(plain / 2) < 0 && excess(2 * plain) > 0 ? bisect(plain / 2, 2 * plain, excess)
                                                        : plain;
}

/// The temperature with the least log loss. A prior worth a few rows keeps it near 1 where the
/// held-out rows are all classed rightly, which would otherwise ask for certainty.
inline double calibrate_temperature(const HeldOut& held_out) {
  const auto cost = [&](double log_temperature) {
    const double loss =
        held_out.mean([&](Index p) { return held_out.log_loss(p, std::exp(log_temperature)); });
    return loss + 2 * log_temperature * log_temperature / static_cast<double>(held_out.rows());
  };
  double low = -3;
  double high = 4;
  while (high - low > 0.01) {
    const double middle = (low + high) / 2;
    (cost(middle - 1e-3) < cost(middle + 1e-3) ? high : low) = middle;
  }
  return std::exp((low + high) / 2);
}

}  // namespace accrete::detail
