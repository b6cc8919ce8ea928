#pragma once

// The course of a fit: prepare the rows, choose among candidates, deliver the model, and look at
// its residuals. If glitches have bent it, or it has missed a peak, the fit is done again.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "accrete/fit/changed_function.hpp"
#include "accrete/fit/choose.hpp"
#include "accrete/fit/compact.hpp"
#include "accrete/fit/declared/refuted_slopes.hpp"
#include "accrete/fit/declared/refuted_trends.hpp"
#include "accrete/fit/deliver.hpp"
#include "accrete/fit/glitches.hpp"
#include "accrete/fit/insight.hpp"
#include "accrete/fit/open_effects.hpp"

namespace accrete::detail {

/// What earlier rounds have settled.
struct Revisions {
  std::vector<SetAside> set_aside = {};
  std::vector<Gap> edges = {};
  std::vector<Summit> summits = {};

  bool empty() const { return set_aside.empty() && edges.empty() && summits.empty(); }
};

/// One fit, and what its residuals say.
struct Round {
  ModelParts parts;
  FitTrace trace = {};
  Findings findings = {};
  /// For each target, on held-out rows.
  std::vector<double> losses = {};
};

/// The doubt at the peaks that this fit missed, and at those that earlier ones did. It may have
/// learnt these, or been bent by them, so they widen only the intervals.
inline std::vector<Gap> gaps_at_summits(const ModelParts& parts, const std::vector<Summit>& found,
                                        const std::vector<Summit>& known) {
  const std::vector<const Output*> outputs = parts.outputs();
  std::vector<Gap> gaps;
  gaps.reserve(found.size() + known.size());
  for (const Summit& summit : found) gaps.push_back(summit.gap_for(*outputs[summit.target]));
  for (const Summit& summit : known) {
    Gap gap = summit.gap_for(*outputs[summit.target]);
    gap.share = 0;
    for (const Gap& other : gaps)
      gap.variance -= other.target == gap.target && other.ramp == gap.ramp ? other.variance : 0;
    if (gap.variance > 0) gaps.push_back(gap);
  }
  return gaps;
}

/// Adds the gaps to the intervals, and to the errors that the summary claims.
inline void allow_for_gaps(ModelParts& parts, const FitData& data, const Choices& choices,
                           const std::vector<Gap>& at_peaks) {
  std::vector<double>& error = parts.summary.error;
  std::vector<double> of_peaks(error.size());
  std::vector<double> of_design(error.size());
  for (const Gap& gap : at_peaks) of_peaks[gap.target] += gap.mean_square();
  for (Committee& committee : parts.committees) {
    // An earlier model has had other rows between these settings.
    if (data.options().start == nullptr) {
      const std::vector<Gap> at_levels = gaps_between_levels(data, committee);
      add_gaps(committee, at_levels);
      for (const Gap& gap : at_levels) of_design[gap.target] += gap.mean_square();
      const double open = OpenEffects(data, committee, choices.mean_square(committee)).allow_for();
      for (const Output& output : committee.outputs) of_design[output.target] += open;
    }
    add_gaps(committee, at_peaks);
    for (Index m = 0; m < committee.width(); ++m) {
      const Index target = committee.outputs[m].target;
      if (parts.encoding.targets[target].has_trends())
        steady_interval(committee, m, choices.by_target()[target],
                        of_design[target] + of_peaks[target]);
    }
  }
  add_to_errors(parts, choices, of_peaks);
  const std::vector<double> before = error;
  add_to_errors(parts, choices, of_design);
  const auto is_alike = [](double a, double b) { return b <= 1.1 * a; };
  if (!std::equal(before.begin(), before.end(), error.begin(), is_alike))
    parts.summary.error_at_levels = before;
}

/// An earlier model may have seen the rows that are held out now, so the new one claims no lower
/// error than it did, for the gain that it now has.
inline void claim_no_more_than(const ModelParts& earlier, ModelParts& parts) {
  const std::vector<const Output*> before = earlier.outputs();
  const std::vector<const Output*> after = parts.outputs();
  for (std::size_t m = 0; m < earlier.summary.error.size(); ++m) {
    const double gain = before.empty() ? 1 : ratio(after[m]->map.slope(0), before[m]->map.slope(0));
    parts.summary.error[m] = std::max(parts.summary.error[m], gain * earlier.summary.error[m]);
  }
  parts.temperature = std::max(parts.temperature, earlier.temperature);
}

inline void state_set_aside(FitSummary& summary, const FitData& data, const Findings& findings,
                            std::vector<SetAside> cells) {
  if (cells.empty()) return;
  summary.set_aside = std::move(cells);
  for (std::size_t m = 0; m < summary.error.size(); ++m) {
    summary.error_with_set_aside.push_back(
        std::hypot(summary.error[m] * std::sqrt(1 - findings.set_aside_share[m]),
                   data.targets()[m].deviation * std::sqrt(findings.set_aside_square[m])));
  }
}

inline Round run_round(const FitData& data, Supervisor& supervisor, const Revisions& revisions) {
  const FitOptions& options = data.options();
  if (options.trace != nullptr) *options.trace = {};
  Chooser chooser(data, supervisor);
  Round round{deliver(data, chooser.choices)};
  ModelParts& parts = round.parts;
  parts.summary.linear_error = std::move(chooser.linear_errors);
  parts.summary.start_error = std::move(chooser.start_errors);
  round.losses = chooser.choices.losses();
  parts.summary.stopped_early = supervisor.stopped();
  if (options.trace != nullptr) {
    record_held_out(*options.trace, parts, chooser.choices);
    round.trace = std::move(*options.trace);
  }
  if (!data.classifies()) {
    const Residuals residuals(data, parts, chooser.choices);
    round.findings = GlitchSearch(data, residuals, revisions.set_aside, revisions.summits).run();
    Findings& found = round.findings;
    if (revisions.empty() && chooser.plane && found.glitches.empty() && found.summits.empty()) {
      found.glitches = dominant_cells(data, chooser.choices, *chooser.plane);
      found.call_for_refit = !found.glitches.empty();
    }
    std::vector<Gap> at_peaks = gaps_at_summits(parts, round.findings.summits, revisions.summits);
    at_peaks.insert(at_peaks.end(), revisions.edges.begin(), revisions.edges.end());
    allow_for_gaps(parts, data, chooser.choices, at_peaks);
    for (const Choice& choice : chooser.choices.by_target())
      refute_trends(*choice.candidate, choice.output, supervisor, parts.summary.warnings);
  }
  if (options.start != nullptr) claim_no_more_than(*options.start, parts);
  state_set_aside(parts.summary, data, round.findings, revisions.set_aside);
  return round;
}

/// What the next round should take as settled, if there is reason for one.
inline std::optional<Revisions> revised(Revisions revisions, const Findings& findings,
                                        const FitData& data) {
  // Around a glitch that has bent the fit, sound rows look like a peak.
  if (!std::includes(revisions.set_aside.begin(), revisions.set_aside.end(),
                     findings.glitches.begin(), findings.glitches.end())) {
    revisions.set_aside = findings.glitches;
    return revisions;
  }
  revisions.summits.insert(revisions.summits.end(), findings.summits.begin(),
                           findings.summits.end());
  const std::size_t known = revisions.edges.size();
  for (const Gap& edge : findings.edges) {
    const auto is_same = [&](const Gap& other) {
      return other.ramp == edge.ramp && other.target == edge.target;
    };
    // An earlier model's networks have no place for more features, and a ramp has no period.
    if (data.options().start == nullptr && data.encoding().inputs[edge.ramp.input].period == 0 &&
        std::none_of(revisions.edges.begin(), revisions.edges.end(), is_same))
      revisions.edges.push_back(edge);
  }
  const bool new_peaks = revisions.edges.size() > known;
  if (findings.call_for_refit) revisions.set_aside = findings.glitches;
  return findings.call_for_refit || new_peaks ? std::optional(std::move(revisions)) : std::nullopt;
}

/// A logarithm is held at some value above 0, and cannot be trusted as far down as a line.
inline void narrow_ranges_to_scales(ModelParts& parts, const FitData& data) {
  for (const Committee& committee : parts.committees) {
    for (const Feature& feature : committee.features) {
      if (feature.map.curve != Curve::log) continue;
      double& low = parts.encoding.inputs[feature.input].low;
      low = std::max(low, data.options().start != nullptr
                              ? feature.map.low
                              : data.inputs()[feature.input].scales->log_low);
    }
  }
}

/// Fits until the residuals have nothing more to say. Rows that are to be kept are set aside all
/// the same until the last round, as only a fit without them shows whether they form a peak.
inline Round run_rounds(FitData& data, Supervisor& supervisor) {
  Round first = run_round(data, supervisor, {});
  const auto again = [&](const Revisions& revisions) -> Round {
    if (revisions.empty()) return first;
    std::vector<Feature> ramps;
    ramps.reserve(revisions.edges.size());
    for (const Gap& edge : revisions.edges) ramps.push_back(edge.ramp);
    data.revise(revisions.set_aside, std::move(ramps));
    return run_round(data, supervisor, revisions);
  };
  Revisions revisions;
  Round last = first;
  for (int round = 1; round < FitTuning::most_rounds && !supervisor.stopped(); ++round) {
    const std::optional<Revisions> next = revised(revisions, last.findings, data);
    if (!next) break;
    revisions = *next;
    last = again(revisions);
    if (revisions.empty()) break;  // all were acquitted
  }
  if (!data.options().keep_all || revisions.set_aside.empty()) return last;
  revisions.set_aside.clear();
  return supervisor.stopped() ? first : again(revisions);
}

inline ModelParts fit_plain_targets(const Rows& raw, const FitOptions& options) {
  Supervisor supervisor(options, raw->team());
  FitData data(raw, options);
  if (options.smallest) require_common_trends(data);
  const std::vector<std::string> warnings = SlopeReview(data).run();
  Round last = run_rounds(data, supervisor);
  ModelParts parts = std::move(last.parts);
  parts.summary.warnings.insert(parts.summary.warnings.begin(), warnings.begin(), warnings.end());
  if (options.trace != nullptr) *options.trace = std::move(last.trace);
  parts.summary.rows = data.rows();
  parts.summary.rows_left_out = data.rows_left_out();
  parts.summary.validation = data.folds().in_time()   ? "as the latest in time"
                             : data.folds().grouped() ? "in whole groups"
                                                      : "at random";
  parts.summary.weighted = raw->team().any(!options.weights.empty() && data.weights().power == 0) ||
                           !options.class_weights.empty();
  narrow_ranges_to_scales(parts, data);
  if (options.start != nullptr) {
    carry_over_inputs(parts, *options.start, data.inputs(), data.sample());
    narrow_ranges_to_change(parts, data);
  } else {
    study_inputs(parts, data.inputs(), data.sample());
  }
  if (options.smallest || parts.weights() > options.max_weights) {
    Compaction(data, parts, last.losses, supervisor).run();
    parts.summary.stopped_early = supervisor.stopped();
    shrink_domain(parts, data.sample());
  }
  return parts;
}

}  // namespace accrete::detail
