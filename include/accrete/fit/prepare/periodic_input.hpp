#pragma once

// The part of its circle that a periodic input covers, and the features that networks see of it.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/fit/prepare/statistics.hpp"

namespace accrete::detail {

/// Where to cut the circle open, so that the values form an ordinary range.
struct Cut {
  double start = 0;
  /// No gap stands out, so any value is as well known as the others.
  bool goes_round = false;

  /// In the middle of the widest gap, if that is over twice the next.
  static Cut through(std::vector<double> sorted, double period) {
    if (sorted.empty()) return {};
    const double first = sorted.front();
    for (double& x : sorted) x = wrapped(x, first, period);
    sorted.push_back(first + period);
    std::sort(sorted.begin(), sorted.end());
    std::vector<double> gaps(sorted.size());
    for (std::size_t k = 0; k + 1 < sorted.size(); ++k) gaps[k] = sorted[k + 1] - sorted[k];
    const std::vector<Index> widest = largest(gaps, 2);
    if (gaps[widest[0]] <= 2 * gaps[widest[1]]) return {first, true};
    return {sorted[widest[0]] + gaps[widest[0]] / 2 - period, false};
  }
};

/// A sine and a cosine about the middle of some values, centred. They share one scale, which keeps
/// the circle round.
inline std::vector<ScalarMap> maps_around(const std::vector<double>& sorted, double period) {
  // Values come wrapped to within a period of these, so only an infinity is ever held.
  const double reach = 4 * period;
  const double middle = quantile(sorted, 0.5);
  std::vector<ScalarMap> maps;
  double variance = 0;
  for (const double centre : {middle, middle - period / 4}) {
    ScalarMap& map = maps.emplace_back(ScalarMap{middle - reach, middle + reach, centre,
                                                 2 * std::numbers::pi / period, Curve::sine});
    const Vector values =
        Vector::Map(sorted.data(), std::ssize(sorted)).unaryExpr([&](double x) { return map(x); });
    map.offset = mean_of(values);
    variance += mean_of((values.array() - map.offset).square()) / 2;
  }
  for (ScalarMap& map : maps) map.scale = ratio(1, std::sqrt(variance));
  return maps;
}

}  // namespace accrete::detail
