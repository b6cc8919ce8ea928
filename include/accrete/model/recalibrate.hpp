#pragma once

// Renews a model's claims from rows that it has not seen. Its values stay as they are.

#include <algorithm>

#include "accrete/model/calibration.hpp"
#include "accrete/model/parts.hpp"

namespace accrete::detail {

/// Returns the number of cells. With fewer than 20, a 90% quantile would be little but the largest.
inline Index require_enough_to_calibrate(const Cases& cases, const TargetColumn& target) {
  constexpr Index least = 20;
  const Index count =
      std::count_if(cases.begin(), cases.end(), [](const HeldOutCase& c) { return c.weight > 0; });
  require(count >= least, "recalibrating needs at least ", least,
          " rows with an input and a value of '", target.name, "', not ", count);
  for (const HeldOutCase& c : cases) {
    require(c.weight == 0 || (c.actual >= target.low && c.actual <= target.high), "target '",
            target.name, "' has declared bounds, and a row lies outside them with ", c.actual);
  }
  return count;
}

inline ModelParts recalibrated(ModelParts parts, const RowSource& raw) {
  const Encoding& encoding = parts.encoding;
  FitSummary& summary = parts.summary;
  summary.validation = "for recalibration";
  summary.weighted = false;
  summary.held_out_rows = 0;
  summary.error.resize(encoding.targets.size());
  summary.linear_error = summary.error_with_set_aside = summary.error_at_levels =
      summary.start_error = {};
  const auto count = [&](const Cases& cases, Index target) {
    summary.held_out_rows = std::max(summary.held_out_rows,
                                     require_enough_to_calibrate(cases, encoding.targets[target]));
  };
  for (Committee& committee : parts.committees) {
    HeldOut held_out{std::vector<Cases>(committee.width())};
    held_out.add(committee, encoding, raw);
    if (encoding.classifies()) {
      count(held_out.outputs[0], 0);
      parts.temperature = calibrate_temperature(held_out);
      summary.error[0] = held_out.error_rate();
    }
    for (std::size_t m = 0; m < committee.outputs.size(); ++m) {
      Output& output = committee.outputs[m];
      count(held_out.outputs[m], output.target);
      output.interval = encoding.targets[output.target].has_trends()
                            ? calibrate_steady_interval(held_out.outputs[m], encoding.outputs())
                            : calibrate_interval(held_out.outputs[m], encoding.outputs());
      summary.error[output.target] = rmse(output, held_out.outputs[m]);
    }
  }
  return parts;
}

}  // namespace accrete::detail
