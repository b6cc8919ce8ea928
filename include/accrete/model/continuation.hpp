#pragma once

#include <algorithm>

#include "accrete/fit/prepare/options.hpp"
#include "accrete/model/calibration.hpp"

// What it takes to carry on from an earlier model.

namespace accrete::detail {

/// The earlier encoding, which the networks depend on, with its ranges widened to the new rows.
ACCRETE_LAZY Encoding widened(Encoding earlier, const Encoding& fresh, const FitOptions& options) {
  const auto check_name = [](const std::string& old, const std::string& name, bool given) {
    require(!given || old == name, "the model to start from has '", old, "' where the data have '",
            name, "'");
  };
  for (std::size_t i = 0; i < earlier.inputs.size(); ++i) {
    InputColumn& old = earlier.inputs[i];
    const InputColumn& now = fresh.inputs[i];
    check_name(old.name, now.name, !options.names.empty());
    require(now.levels == old.levels, "input '", old.name,
            "' needs the same levels in categories as the model to start from");
    // The networks cannot learn from an input that they have no feature for.
    if (!old.has_number() || (!now.has_number() && now.flags_missing)) continue;
    old.low = std::min(old.low, now.low);
    old.high = std::max(old.high, now.high);
    old.hold_low = std::min(old.hold_low, now.hold_low);
    old.hold_high = std::max(old.hold_high, now.hold_high);
  }
  for (std::size_t m = 0; m < earlier.targets.size(); ++m) {
    const TargetColumn& old = earlier.targets[m];
    check_name(old.name, fresh.targets[m].name, !options.target_names.empty());
    require(old.scale > 0 || (fresh.targets[m].scale == 0 && fresh.targets[m].centre == old.centre),
            "target '", old.name, "' was constant for the model to start from: fit afresh");
  }
  for (const ClassLabel& label : fresh.classes) {
    const Index known = earlier.class_of(label.value);
    require(known >= 0, "the model to start from does not know the class '", label.name, "'");
    check_name(earlier.classes.data()[known].name, label.name, !options.class_names.empty());
  }
  return earlier;
}

/// The earlier model may have seen the rows that are held out now, which would flatter the new
/// one. So it claims no lower error and no narrower intervals than the earlier one did.
ACCRETE_LAZY void claim_no_more_than(const ModelParts& earlier, ModelParts& parts,
                                     const HeldOut& held_out) {
  for (std::size_t m = 0; m < earlier.summary.error.size(); ++m) {
    parts.summary.error[m] = std::max(parts.summary.error[m], earlier.summary.error[m]);
  }
  parts.temperature = std::max(parts.temperature, earlier.temperature);
  for (Index m = 0; m < std::ssize(earlier.intervals); ++m) {
    const auto width = [&](const IntervalRule& rule) {
      return rule.multiplier(0.9) *
             held_out.mean([&](Index p) { return rule.deviation(held_out.at(m, p).uncertainty); });
    };
    IntervalRule& rule = parts.intervals.data()[m];
    rule.widen(std::max(1.0, ratio(width(earlier.intervals.data()[m]), width(rule))));
  }
}

}  // namespace accrete::detail
