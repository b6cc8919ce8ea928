#pragma once

// The second and third steps of a fit: the candidates, simplest first, each judged by the one rule.

#include <algorithm>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/continuation.hpp"
#include "accrete/fit/candidates/ensemble.hpp"
#include "accrete/fit/candidates/linear.hpp"
#include "accrete/fit/candidates/pilot.hpp"
#include "accrete/fit/choices.hpp"
#include "accrete/fit/kriging/kriging.hpp"

namespace accrete::detail {

/// Offers every candidate that the data and the limits allow.
class Chooser {
 public:
  Chooser(const FitData& data, Supervisor& supervisor)
      : choices(data, folds_to_validate(data)), data_(&data), supervisor_(&supervisor) {
    const FitOptions& options = data.options();
    const Index linear_size = weights_of(data.features(InputScale::whole));
    require(options.max_weights >= linear_size || options.start != nullptr, "max_weights is ",
            options.max_weights, ", but even a linear model has ", linear_size);
    if (options.start != nullptr) {
      carry_on(*options.start);
      return;
    }
    offer_baselines();
    offer_scales();
    for (std::vector<Index>& open :
         group_by_trends(data.encoding(), open_among(data.all_targets(), FitTuning::exact))) {
      const std::vector<Index> odd = odd_targets(data, open);
      std::erase_if(open, [&](Index m) { return std::binary_search(odd.begin(), odd.end(), m); });
      offer_networks_and_kriging(open);
      offer_networks_and_kriging(odd);
    }
  }

  Choices choices;
  /// The linear model of all the inputs, unless the fit carries on from an earlier one.
  std::shared_ptr<Candidate> plane;
  /// For each target, the held-out errors that the summary compares with; one of them is empty.
  std::vector<double> linear_errors;
  std::vector<double> start_errors;

 private:
  const FitData& data() const { return *data_; }

  Index weights_of(const std::vector<Feature>& features) const {
    return (std::ssize(features) + 1) * data().encoding().outputs();
  }

  /// Anything but a straight line must also make up for the drift.
  Burden burden(double evidence) const {
    return {evidence, data().folds().in_time() ? FitTuning::drift_margin : 0};
  }

  /// A classifier's decay is chosen by the held-out rows, a regression's by the evidence.
  std::shared_ptr<Candidate> linear(Committee view, const std::string& name) const {
    if (!data().classifies()) return std::make_shared<Linear>(data(), std::move(view), name);
    const auto sets =
        std::make_shared<TrainingSets>(data(), std::move(view), FitTuning::sample_rows);
    const Architecture architecture(sets->features(), {}, sets->outputs(), activation_table<Tanh>);
    Choices best(data(), choices.folds());
    for (const double decay : {3.0, 0.3, 0.03, 0.001}) {
      const Recipe recipe{Recipe::Method::fixed_decay, architecture, 60, decay};
      if (!best.offer(std::make_shared<Trial>(sets, recipe, 1, *supervisor_, name), {})) break;
    }
    return best.by_target()[0].candidate;
  }

  void offer_baselines() {
    const std::vector<Output> outputs = data().outputs(data().all_targets(), Curve::identity);
    const char* mean =
        data().classifies() ? "the classes' shares; no input helps" : "the mean; no input helps";
    choices.offer(linear({{Feature::nothing()}, outputs}, mean), {}, Standing::presumed);
    plane = linear({data().features(InputScale::whole), outputs}, "linear");
    // Among a handful of rows, something that bends would often do better by chance.
    choices.offer(plane, {},
                  data().rows() <= FitTuning::handful ? Standing::presumed : Standing::earned);
    for (Index m = 0; m < plane->width(); ++m)
      linear_errors.push_back(Choices::error_of(*plane, m));
  }

  /// Linear models of a selection of the inputs, of their squares too, and on other scales.
  void offer_scales() {
    const std::vector<Index> targets = data().all_targets();
    const std::vector<Feature> whole = data().features(InputScale::whole);
    const std::vector<Feature> held = data().features(InputScale::held);
    const std::vector<Feature> selected =
        select_features(data(), {held, data().outputs(targets, Curve::identity)});
    const std::pair<std::vector<Feature>, const char*> kinds[] = {
        {whole, "linear"},
        {selected, "linear in a selection of the inputs"},
        {data().classifies() ? whole : held, "linear"},
        {data().features(data().classifies() ? InputScale::tamed : InputScale::logs), "linear"},
        {data().classifies() ? whole : with_squares(selected.empty() ? held : selected, data()),
         "a sum of parabolas"}};
    for (const auto* kind = std::begin(kinds); kind != std::end(kinds); ++kind) {
      const std::vector<Feature>& features = kind->first;
      const auto is_same = [&](const auto& other) { return other.first == features; };
      if (features.empty() || std::any_of(kinds, kind, is_same) ||
          weights_of(features) > FitTuning::most_weights)
        continue;
      for (const Curve curve : target_curves) {
        const bool is_baseline = kind == kinds && curve == Curve::identity;
        if (is_baseline || !is_open_to(data(), targets, curve) || !supervisor_->proceed()) continue;
        choices.offer(linear({features, data().outputs(targets, curve)}, kind->second),
                      burden(FitTuning::strong_evidence));
      }
    }
  }

  /// The targets whose error is not yet below this share of their deviation.
  std::vector<Index> open_among(std::vector<Index> targets, double error) const {
    if (data().classifies()) return targets;
    std::erase_if(targets, [&](Index m) {
      const Cases& cases = choices.by_target()[m].cases();
      return weighted_rms(cases, [](const HeldOutCase& c) { return c.residual; }) < error;
    });
    return targets;
  }

  void offer_networks_and_kriging(std::vector<Index> open) {
    // Networks seldom do better on a large field that kriging fits nearly exactly, and take longer.
    if (is_field(open, FitTuning::network_field_targets) && suits_kriging()) {
      offer_kriging(field_view(open), {});
      return offer_networks(open_among(open, std::sqrt(FitTuning::nearly_exact)));
    }
    offer_networks(open);
    open = open_among(open, FitTuning::exact);
    if (is_field(open, FitTuning::field_targets) && suits_kriging())
      return offer_kriging(field_view(open), {});
    for (const Index m : open) {
      // Rough slopes can spoil what exact values alone would give.
      for (const bool with_slopes : {true, false}) {
        if ((with_slopes && data().slopes_of(m).empty()) || !suits_kriging()) continue;
        offer_kriging(likeliest_view(data(), m, with_slopes, *supervisor_), partners_[m],
                      with_slopes);
      }
    }
  }

  /// Components have no trends, and no slopes. The latter are worth a process for each of a few.
  bool is_field(const std::vector<Index>& targets, Index least) const {
    if (std::ssize(targets) < least || data().encoding().targets[targets[0]].has_trends())
      return false;
    return std::ssize(targets) >= FitTuning::network_field_targets || !data().has_slopes();
  }

  Committee field_view(const std::vector<Index>& targets) const {
    return {feature_choices(data(), targets).front(), data().outputs(targets, Curve::identity)};
  }

  void offer_networks(const std::vector<Index>& targets) {
    partners_.resize(data().targets().size());
    if (targets.empty() || !supervisor_->proceed()) return;
    Pilots pilots(data(), *supervisor_);
    for (const Committee& view : pilots.views(targets)) {
      const Index width = std::max<Index>(std::ssize(view.outputs), 1);
      const auto sets =
          std::make_shared<TrainingSets>(data(), view, 0, Guidance{pilots.slope_step(view)});
      // Each target has an equal share of what a file holds.
      Plan plan(data(), sets->features() + sets->outputs(),
                FitTuning::most_weights / std::ssize(data().targets()) * width);
      std::vector<Search::Entry> trials = Search(sets, plan, *supervisor_).run();
      if (trials.empty()) continue;
      const auto networks = std::make_shared<Ensemble>(std::move(trials), plan, *supervisor_);
      choices.offer(networks, burden(FitTuning::fair_evidence));
      networks->rest();
      for (Index m = 0; m < width && networks->folds() == choices.folds(); ++m)
        partners_[networks->target(m)] = {networks, m};
    }
  }

  /// It takes its held-out predictions from one factor of all the rows, so they must be few, and
  /// not in time order.
  bool suits_kriging() const {
    return !data().classifies() && !data().folds().in_time() &&
           data().rows() <= budget_for(data().options().effort).rows_for_all_folds &&
           supervisor_->proceed();
  }

  void offer_kriging(Committee view, const Kriging::Partner& partner, bool with_slopes = false) {
    if (std::ssize(view.features) > FitTuning::kriging_features) return;
    const auto kriging =
        std::make_shared<Kriging>(data(), std::move(view), with_slopes, partner, *supervisor_);
    const Burden burden{FitTuning::fair_evidence};
    if (!Choices(choices).offer(kriging, burden)) return;
    kriging->hand_over();
    choices.offer(kriging, burden);
  }

  /// The rows may be few, or cover little of what the model knows, so nothing starts afresh.
  void carry_on(const ModelParts& start) {
    start_errors.resize(data().targets().size());
    supervisor_->expect(Plan(data(), 1).work);
    for (Committee committee : start.committees) {
      widen(committee.features, start.encoding, data().inputs());
      for (Output& output : committee.outputs)
        widen(output, data().targets()[output.target], data().encoding().targets[output.target]);
      for (Committee& part : split_by_trends(committee))
        carry_on(starts_.emplace_back(std::move(part)));
    }
  }

  /// A linear committee may have targets with different trends, which cannot train together.
  std::vector<Committee> split_by_trends(const Committee& whole) const {
    std::vector<Index> targets;
    for (const Output& output : whole.outputs) targets.push_back(output.target);
    if (targets.empty()) return {whole};
    std::vector<Committee> parts;
    for (std::vector<Index>& group : group_by_trends(data().encoding(), targets)) {
      for (Index& m : group) m = std::find(targets.begin(), targets.end(), m) - targets.begin();
      parts.push_back(with_outputs(whole, group));
    }
    return parts;
  }

  void carry_on(const Committee& start) {
    const auto make = [&](Adjustment where, double pull, double slope_step = 0) {
      return std::make_shared<Continuation>(data(), start, where, pull, *supervisor_, slope_step);
    };
    std::shared_ptr<Continuation> best = make(Adjustment::none, 0);
    choices.offer(best, {}, Standing::presumed);
    for (Index m = 0; m < best->width(); ++m)
      start_errors[best->target(m)] = Choices::error_of(*best, m);
    const bool curved = std::any_of(start.outputs.begin(), start.outputs.end(),
                                    [](const Output& o) { return !o.map.is_straight(); });
    for (const Adjustment where : {Adjustment::outer, Adjustment::inner, Adjustment::tilted}) {
      if (data().classifies() || (where == Adjustment::inner && !curved) ||
          (where == Adjustment::tilted && tiltable_features(start, 0, data()).empty()))
        continue;
      const auto line = make(where, 0);
      if (choices.offer(line, {}, Standing::presumed)) best = line;
    }
    // As for a noise of all the error that is left, and weights that change by about 0.03, 0.3, ...
    const double noise = data().classifies() ? 0.5 : std::max(best->loss(), 1e-12);
    for (const double slope_step : {FitTuning::slope_steps[0], 0.0}) {
      if (slope_step > 0 && !data().has_slopes(start)) continue;
      for (const double change : {0.03, 0.3, 3.0, 30.0}) {
        const auto trained = make(best->adjustment(), noise / (change * change), slope_step);
        if (!choices.offer(trained, {FitTuning::fair_evidence}) && change > 0.1) break;
      }
    }
  }

  const FitData* data_;
  Supervisor* supervisor_;
  std::vector<Kriging::Partner> partners_;  ///< for each target
  std::deque<Committee> starts_;            ///< which the continuations point to
};

}  // namespace accrete::detail
