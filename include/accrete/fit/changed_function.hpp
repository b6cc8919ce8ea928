#pragma once

// New rows may show that an earlier model is wrong by more than a gain and an offset. It is then
// no better where they have not been, and no longer trusted there.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "accrete/core/readable.hpp"
#include "accrete/fit/candidates/adjustment.hpp"
#include "accrete/fit/learn_domain.hpp"
#include "accrete/model/summary.hpp"

namespace accrete::detail {

/// Whether most rows lie far outside some output's intervals, even after an adjustment.
inline bool is_refuted(const Committee& earlier, Adjustment where, const FitData& data,
                       const RowSource& rows) {
  constexpr double reaches = 3;
  HeldOut seen;
  seen.add(adjusted(earlier, where, data, FitData::everything), data.encoding(), rows);
  for (std::size_t m = 0; m < earlier.outputs.size(); ++m) {
    const IntervalRule& rule = earlier.outputs[m].interval;
    if (!rule.is_calibrated()) continue;
    const Reach reach = rule.reach(0.9);
    const auto is_outside = [&](const HeldOutCase& c) {
      return std::abs(c.residual) >
             reaches * std::max(reach.below, reach.above) * rule.deviation(c.uncertainty);
    };
    if (weighted_mean(seen.outputs[m], is_outside) > 0.5) return true;
  }
  return false;
}

/// By the new rows that the earlier model should have known.
inline bool has_changed(const ModelParts& earlier, const FitData& data) {
  const Rows inside = rows_in_earlier_ranges(data.sample(), earlier.encoding);
  if (inside->rows() == 0) return false;
  const Buffer<double> points =
      encoded(earlier.domain.features, earlier.encoding, raw_inputs(*inside).view());
  const std::vector<double> distances = earlier.domain.features.empty()
                                            ? std::vector<double>(inside->rows())
                                            : distances_from(earlier.domain, points.view());
  const Rows known = rows_where(inside, [&](Index p) { return is_near(distances[p]); });
  return known->rows() > 0 &&
         std::any_of(earlier.committees.begin(), earlier.committees.end(), [&](const Committee& c) {
           return is_refuted(c, Adjustment::outer, data, *known) &&
                  is_refuted(c, Adjustment::inner, data, *known);
         });
}

/// Narrows the trusted range of each input to the new rows, where they span little of it.
inline void narrow_ranges_to_change(ModelParts& parts, const FitData& data) {
  const ModelParts& earlier = *data.options().start;
  if (data.classifies() || !has_changed(earlier, data)) return;
  std::vector<std::string> narrowed;
  for (std::size_t i = 0; i < parts.encoding.inputs.size(); ++i) {
    InputColumn& column = parts.encoding.inputs[i];
    const InputColumn& now = data.inputs()[i].column;
    if (column.is_category() || column.period > 0 || !(column.least < column.most) ||
        spans_most_of(earlier.encoding.inputs[i], now))
      continue;
    column.low = std::clamp(now.low, column.low, column.high);
    column.high = std::clamp(now.high, column.low, column.high);
    column.least = now.least;
    column.most = now.most;
    narrowed.push_back(
        concat(column.name, " from ", rounded(column.low), " to ", rounded(column.high)));
  }
  if (narrowed.empty()) return;
  parts.summary.warnings.push_back(
      "The new rows differ from the starting model by more than a gain and an offset, so the "
      "model is trusted only as far as they go: " +
      abridged(std::ssize(narrowed), ", ", [&](Index k) { return narrowed[k]; }) + '.');
}

}  // namespace accrete::detail
