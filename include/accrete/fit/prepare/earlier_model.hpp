#pragma once

// Fits an earlier model's columns and maps to new rows, so that a fit can carry on from it.

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "accrete/fit/prepare/survey.hpp"

namespace accrete::detail {

/// The map on which new values of an input would be seen in place of this one, if there is any.
inline const ScalarMap* counterpart(const ScalarMap& map, const InputFacts& fresh) {
  if (!fresh.scales) return nullptr;
  if (map.curve != Curve::log) return &fresh.scales->held;
  return fresh.scales->log ? &*fresh.scales->log : nullptr;
}

/// Lets features follow the inputs over their new ranges. Ramps, which never spanned the old
/// ranges, stay.
inline void widen(std::vector<Feature>& features, const Encoding& earlier,
                  const std::vector<InputFacts>& inputs) {
  for (Feature& feature : features) {
    const InputColumn& old = earlier.inputs[feature.input];
    const InputColumn& now = inputs[feature.input].column;
    ScalarMap& map = feature.map;
    const bool spans = map.low <= old.low && map.high >= old.high;
    if (feature.kind != Feature::Kind::number || !spans || old.is_category() || old.period > 0)
      continue;
    const ScalarMap* fresh = counterpart(map, inputs[feature.input]);
    const double low = fresh != nullptr ? fresh->low : now.low;
    if (map.curve != Curve::log || low > 0) map.low = std::min(map.low, low);
    map.high = std::max(map.high, fresh != nullptr ? fresh->high : now.high);
  }
}

/// The same for an output, which also gives up a bound that the new values do not keep.
inline void widen(Output& output, const TargetFacts& fresh, const TargetColumn& declared) {
  output.least = std::max(fresh.least < output.least ? -huge : output.least, declared.low);
  output.most = std::min(fresh.most > output.most ? huge : output.most, declared.high);
  if (output.map.is_straight()) return;
  ScalarMap unheld = output.map.inverse();
  unheld.low = -huge;
  unheld.high = huge;
  for (const double y : {fresh.least / 2, fresh.least, fresh.most, 2 * fresh.most}) {
    if (!is_finite(unheld(y))) continue;
    output.map.low = std::min(output.map.low, unheld(y));
    output.map.high = std::max(output.map.high, unheld(y));
  }
}

/// Lets a trusted range hold that of new rows too. A periodic one is met by the shorter way.
inline void widen(InputColumn& old, const InputColumn& now) {
  if (old.is_whole_circle()) return;
  const double middle = std::midpoint(now.low, now.high);
  const double turns = Circle{old.period}.beside(middle, std::midpoint(old.low, old.high)) - middle;
  old.low = std::min(old.low, now.low + turns);
  old.high = std::max(old.high, now.high + turns);
  old.least = std::min(old.least, now.least + turns);
  old.most = std::max(old.most, now.most + turns);
  if (old.period > 0) old.high = std::min(old.high, old.low + old.period);
}

/// The earlier encoding, with its trusted ranges widened to the new rows. Throws if they are of
/// other columns.
inline Encoding merged_encoding(const Encoding& fresh, const std::vector<InputFacts>& inputs,
                                const FitOptions& options) {
  Encoding merged = options.start->encoding;
  const auto check_name = [](const std::string& old, const std::string& name, bool given) {
    require(!given || old == name, "the model to start from has '", old, "' where the data have '",
            name, "'");
  };
  for (std::size_t i = 0; i < merged.inputs.size(); ++i) {
    InputColumn& old = merged.inputs[i];
    const InputColumn& now = fresh.inputs[i];
    check_name(old.name, now.name, !options.names.empty());
    require(now.levels == old.levels, "input '", old.name,
            "' needs the same levels in categories as the model to start from");
    // Networks cannot learn from an input that was constant, and an empty column has no range.
    const bool was_constant = old.high - old.low <= 4e-6 * std::abs(old.typical);
    if (was_constant || (!inputs[i].scales && inputs[i].has_missing)) continue;
    widen(old, now);
  }
  for (std::size_t m = 0; m < merged.targets.size(); ++m) {
    TargetColumn& old = merged.targets[m];
    old.low = fresh.targets[m].low;
    old.high = fresh.targets[m].high;
    check_name(old.name, fresh.targets[m].name, !options.target_names.empty());
    require(old.deviation > 0 || fresh.targets[m].deviation == 0, "target '", old.name,
            "' was constant for the model to start from: fit afresh");
  }
  for (const ClassLabel& label : fresh.classes) {
    const Index known = merged.class_of(label.value);
    require(known >= 0, "the model to start from does not know the class '", label.name, "'");
    check_name(merged.classes[known].name, label.name, !options.class_names.empty());
  }
  return merged;
}

}  // namespace accrete::detail
