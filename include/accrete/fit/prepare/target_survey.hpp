#pragma once

// Learns the range of each target, and the scales on which networks may fit it.

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "accrete/fit/prepare/declarations.hpp"
#include "accrete/fit/prepare/statistics.hpp"
#include "accrete/fit/prepare/tuning.hpp"

namespace accrete::detail {

/// The scales that a target may be fitted on, plainest first.
inline constexpr Curve target_curves[] = {Curve::identity, Curve::log, Curve::root};

struct TargetFacts {
  double least = 0;
  double most = 0;
  double deviation = 0;
  /// Of the rows, those in which it is not missing.
  double present_share = 1;
  /// The commonest value in the sample, its share, and that of the values that occur once.
  double mode = 0;
  double mode_share = 0;
  double unique_share = 0;
  /// For each of the `target_curves` that its values allow. The first is always there.
  std::vector<Output> outputs = {};

  /// On this scale if it can be, and else as it comes.
  const Output& output_on(Curve curve) const {
    for (const Output& output : outputs) {
      if (output.scale() == curve) return output;
    }
    return outputs.front();
  }
};

/// The map from standardised values of the curve back to the target, if the curve is defined on its
/// values and not nearly straight there.
inline std::optional<ScalarMap> target_map(Curve curve, const std::vector<double>& sorted) {
  if (curve == Curve::identity) {
    const Spread spread = Spread::of(sorted);
    return ScalarMap{.gain = spread.deviation, .offset = -spread.mean};
  }
  const CurveFacts& facts = facts_of(curve);
  const double least = sorted.front();
  const double most = sorted.back();
  // Through two values, every curve is a straight line.
  const bool two_valued = *std::upper_bound(sorted.begin(), sorted.end() - 1, least) == most;
  if (two_valued || least < 0 || most >= facts.domain_end ||
      most <= FitTuning::least_log_ratio * least)
    return {};
  const double unit = facts.domain_end < huge ? facts.domain_end : most;
  const auto bent = [&](double y) { return curve_value(curve, y / unit); };
  if (!is_finite(bent(least))) return {};
  const Spread spread = Spread::of(sorted, bent);
  // It is held one range beyond the values, or at its floor. Of a logarithm, six decades are
  // enough.
  const double room = std::clamp(bent(most) - bent(least), 1.0, 14.0);
  const ScalarMap map{
      .low = (std::max(bent(least) - room, facts.floor) - spread.mean) / spread.deviation,
      .high = (bent(most) + room - spread.mean) / spread.deviation,
      .centre = -spread.mean / spread.deviation,
      .gain = spread.deviation,
      .curve = facts.inverse,
      .scale = unit};
  const ScalarMap back = map.inverse();
  return is_finite(back(back.low)) && is_finite(back.high) ? std::optional(map) : std::nullopt;
}

inline void count_repeats(const std::vector<double>& sorted, TargetFacts& facts) {
  for (auto run = sorted.begin(); run != sorted.end();) {
    const auto end = std::upper_bound(run, sorted.end(), *run);
    const double share = static_cast<double>(end - run) / static_cast<double>(sorted.size());
    if (end - run == 1) facts.unique_share += share;
    if (share > facts.mode_share) {
      facts.mode = *run;
      facts.mode_share = share;
    }
    run = end;
  }
}

/// `sample` is a fair sample of the usable rows, the same in every process.
inline std::vector<TargetFacts> survey_targets(const RowSource& usable, const RowSource& sample,
                                               const Encoding& declared) {
  std::vector<Extremes> extremes(usable.outputs());
  std::vector<double> present(usable.outputs());
  for_each_block(usable, [&](Index, Panel<double> block) {
    for (Index m = 0; m < usable.outputs(); ++m) {
      for (Index p = 0; p < block.cols; ++p) {
        if (is_nan(block(m, p))) continue;
        extremes[m].add(block(m, p));
        ++present[m];
      }
    }
  });
  usable.team().sum(present.data(), usable.outputs());

  const Buffer<double> fields = read_all<double>(sample);
  std::vector<TargetFacts> all(usable.outputs());
  for (Index m = 0; m < usable.outputs(); ++m) {
    const TargetColumn& column = declared.targets[m];
    const std::string& name = column.name;
    require(present[m] >= static_cast<double>(std::min<Index>(4, usable.all_rows())), "target '",
            name, "' has only ", present[m], " values, and fit needs at least 4");
    extremes[m].merge(usable.team());
    const std::vector<double> values = extremes[m].complete(sorted_values(fields.view().row(m)));
    TargetFacts& facts = all[m] = {values.front(), values.back(), Spread::of(values).deviation,
                                   present[m] / static_cast<double>(usable.all_rows())};
    require(std::max(-facts.least, facts.most) < 1e300, "target '", name,
            "' is too large to scale");
    require(facts.least >= column.low && facts.most <= column.high, "target '", name,
            "' is declared to be ", describe_range(column.low, column.high), ", but a row has ",
            shortest(facts.least < column.low ? facts.least : facts.most),
            ": correct that row, or widen the bounds");
    count_repeats(values, facts);
    // A quantity that is never negative is taken to be so by nature.
    const double least = column.low == -huge && facts.least >= 0 ? 0 : column.low;
    for (const Curve curve : target_curves) {
      const std::optional<ScalarMap> map = target_map(curve, values);
      if (map)
        facts.outputs.push_back({.target = m, .map = *map, .least = least, .most = column.high});
    }
  }
  return all;
}

}  // namespace accrete::detail
