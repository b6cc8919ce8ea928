#pragma once

// Fits periodic targets as the cosines and sines that model/angles.hpp makes of them.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/fit/steps.hpp"
#include "accrete/model/angles.hpp"

namespace accrete::detail {

/// The derivatives of an angle become those of its cosine and its sine.
inline std::vector<Derivative> of_channels(std::vector<Derivative> derivatives,
                                           const std::vector<Angle>& angles,
                                           const RowSource& channels) {
  for (const Derivative& given : std::exchange(derivatives, {})) {
    const auto angle = std::find_if(angles.begin(), angles.end(),
                                    [&](const Angle& a) { return a.target == given.target; });
    derivatives.push_back(given);
    if (angle == angles.end()) continue;
    Derivative& of_cosine = derivatives.back();
    Derivative of_sine{angle->sine, given.input, given.values};
    for_each_block(channels, [&](Index first, Panel<double> block) {
      for (Index p = 0; p < block.cols; ++p) {
        of_cosine.values.values[first + p] *= -block(angle->sine, p) / angle->circle.per_radian();
        of_sine.values.values[first + p] *= block(angle->target, p) / angle->circle.per_radian();
      }
    });
    derivatives.push_back(std::move(of_sine));
  }
  return derivatives;
}

/// Predictions lie in the period from 0, or about 0 if the data have negative values.
inline double origin_for(const Angle& angle, const RowSource& raw) {
  bool is_signed = false;
  for_each_block(raw, [&](Index, Panel<double> block) {
    for (Index p = 0; p < block.cols; ++p) is_signed |= improves(block(angle.target, p), 0);
  });
  return raw.team().any(is_signed) ? -angle.circle.period / 2 : 0;
}

/// A trace of channels becomes one of a model's targets.
inline FitTrace with_angles(const FitTrace& channels, const Encoding& encoding) {
  FitTrace trace = channels;
  for (TableOf<double>* table : {&trace.actual, &trace.predicted, &trace.low, &trace.high})
    table->conservativeResize(table->rows(), encoding.outputs());
  const HeldOutTables tables{channels.actual, channels.predicted, channels.low, channels.high};
  for (const Angle& angle : encoding.angles()) {
    for (Index p = 0; p < trace.actual.rows(); ++p) {
      const HeldOutTables::Direction row = tables.direction(angle, p);
      trace.actual(p, angle.target) = row.actual;
      trace.predicted(p, angle.target) = row.predicted;
      trace.low(p, angle.target) = row.predicted - row.half_width;
      trace.high(p, angle.target) = row.predicted + row.half_width;
    }
  }
  return trace;
}

inline ModelParts fit_angles(const Rows& raw, const FitOptions& options, Encoding declared) {
  const std::vector<Angle> angles = declared.angles();
  const Rows channels = make_rows<ChannelRows>(raw, angles);
  const ModelParts start =
      as_channels(options.start != nullptr ? *options.start : ModelParts{declared});
  FitTrace trace;
  FitOptions plain = options;
  plain.trace = &trace;
  plain.target_periods.clear();
  plain.derivatives = of_channels(options.derivatives, angles, *channels);
  if (options.start != nullptr) plain.start = &start;
  if (options.start != nullptr && options.target_names.empty())
    declared.targets = options.start->encoding.targets;
  plain.target_names.clear();
  for (const TargetColumn& target : as_channels({declared}).encoding.targets)
    plain.target_names.push_back(target.name);
  for (const Angle& angle : angles) {
    if (options.start == nullptr)
      declared.targets[angle.target].circle.origin = origin_for(angle, *raw);
  }

  ModelParts parts = as_angles(fit_plain_targets(channels, plain), declared.targets,
                               {trace.actual, trace.predicted, trace.low, trace.high});
  for (const Angle& angle : angles) {
    if (options.start == nullptr) continue;
    double& widening = parts.encoding.targets[angle.target].circle.widening;
    widening = std::max(widening, angle.circle.widening);
  }
  if (options.start != nullptr) claim_no_more_than(*options.start, parts);
  if (options.trace != nullptr) *options.trace = with_angles(trace, parts.encoding);
  return parts;
}

inline ModelParts fit_parts(const Rows& raw, const FitOptions& options) {
  Encoding declared;
  raw->team().together([&] {
    check(options, *raw);
    declared = declared_columns(options, raw->inputs(), raw->outputs());
    for (const Derivative& derivative : options.derivatives) check(derivative, *raw);
  });
  return declared.angles().empty() ? fit_plain_targets(raw, options)
                                   : fit_angles(raw, options, std::move(declared));
}

}  // namespace accrete::detail
