#pragma once

// Small networks on a sample of the rows, which settle what the real ones are to see: the scales of
// the inputs and targets, and which targets share a committee.

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/plan.hpp"
#include "accrete/fit/candidates/stepwise.hpp"
#include "accrete/fit/candidates/trial.hpp"

namespace accrete::detail {

/// Sorts items into groups, each with errors up to `like_errors` times its least.
inline std::vector<std::vector<Index>> group_by_error(const std::vector<double>& errors) {
  std::vector<Index> order = largest(errors, std::ssize(errors));
  std::reverse(order.begin(), order.end());
  std::vector<std::vector<Index>> groups;
  for (const Index k : order) {
    if (groups.empty() || errors[k] > FitTuning::like_errors * errors[groups.back().front()])
      groups.emplace_back();
    groups.back().push_back(k);
  }
  for (std::vector<Index>& group : groups) std::sort(group.begin(), group.end());
  return groups;
}

/// The sets of features that networks may see, plainest first, each once.
inline std::vector<std::vector<Feature>> feature_choices(const FitData& data,
                                                         const std::vector<Index>& targets) {
  std::vector<std::vector<Feature>> choices{data.features(InputScale::tamed)};
  std::vector<Feature> selected =
      select_features(data, {choices[0], data.outputs(targets, Curve::identity)});
  if (!selected.empty()) {
    choices.push_back(std::move(selected));
  } else if (auto logs = data.features(InputScale::logs); logs != choices[0]) {
    choices.push_back(std::move(logs));
  }
  return choices;
}

/// Whether any of the targets can be fitted on this scale.
inline bool is_open_to(const FitData& data, const std::vector<Index>& targets, Curve curve) {
  return curve == Curve::identity ||
         (!data.classifies() && std::any_of(targets.begin(), targets.end(), [&](Index m) {
           return !data.targets()[m].output_on(curve).map.is_straight();
         }));
}

class Pilots {
 public:
  Pilots(const FitData& data, Supervisor& supervisor) : data_(&data), supervisor_(&supervisor) {}

  /// A view for each committee.
  std::vector<Committee> views(const std::vector<Index>& targets) {
    const Outcome outcome = best_view(targets);
    const std::vector<std::vector<Index>> groups = group_by_error(outcome.errors);
    if (groups.size() < 2) return {outcome.view};
    std::vector<Committee> all;
    for (std::vector<Index> group : groups) {
      for (Index& item : group) item = targets[item];
      for (Committee& view : views(group)) all.push_back(std::move(view));
    }
    return all;
  }

  /// How much a view's slopes should count, if at all. It takes evidence to count them for less.
  double slope_step(const Committee& view) const {
    if (!data_->has_slopes(view)) return 0;
    const double steps[] = {FitTuning::slope_steps[0], FitTuning::slope_steps[1], 0};
    std::vector<Pilot> pilots;
    for (const double step : steps) pilots.push_back(make_pilot(view, {step}));
    if (std::count(pilots.begin(), pilots.end(), nullptr) > 0) return steps[0];
    validate({pilots[0].get(), pilots[1].get(), pilots[2].get()});
    std::size_t best = 0;
    for (std::size_t k = 1; k < pilots.size() && !supervisor_->stopped(); ++k) {
      if (prefers(pilots[k]->scores(), pilots[best]->scores(), new_view,
                  data_->independent_share()))
        best = k;
    }
    return steps[best];
  }

  using Pilot = std::unique_ptr<Trial>;

  /// One that has predicted some folds, and need not keep any trend; or nothing.
  Pilot free_pilot(Committee view) const {
    Pilot pilot = make_pilot(std::move(view), {.keeps_trends = false});
    if (pilot) validate({pilot.get()});
    return pilot && pilot->folds() > 0 ? std::move(pilot) : nullptr;
  }

 private:
  /// A view, and if pilots have tried it, each target's scores and standardised error.
  struct Outcome {
    Committee view;
    std::vector<Scores> scores = {};
    std::vector<double> errors = {};
  };

  /// Nothing, if even a small network would cost as much as a member may.
  Pilot make_pilot(Committee view, Guidance guidance = {FitTuning::slope_steps[0]}) const {
    const Index rows = std::min(data_->rows(), FitTuning::pilot_rows);
    auto sets = std::make_shared<TrainingSets>(*data_, std::move(view), rows, guidance);
    const Plan plan(*data_, sets->features() + sets->outputs());
    // On the wrong scale a long tail would pass for glitches, so that is worth more work to find.
    double allowance = data_->may_have_glitches() ? plan.work / 2 : plan.allowance();
    // A false trend must be found at any effort.
    if (!guidance.keeps_trends) allowance = std::max(allowance, FitTuning::normal.fixed / 2);
    const auto& [lower, upper] = FitTuning::sizes[0];
    for (const std::vector<Index>& hidden : {std::vector{lower, upper}, {upper}, {2}}) {
      Recipe recipe{
          .architecture = {sets->features(), {hidden}, sets->outputs(), activation_table<Tanh>}};
      recipe.steps = 100 + std::min<Index>(recipe.architecture.size(), 200);
      const double share = hidden.size() > 1 ? 0.1 : 0.5;
      if (Recipe::evidence_affordable(recipe.architecture) &&
          recipe.work(rows, sets->has_slopes() ? 3 : 1) * static_cast<double>(folds()) <=
              share * allowance)
        return std::make_unique<Trial>(sets, recipe, data_->options().seed, *supervisor_);
    }
    return {};
  }

  Index folds() const {
    const Index each = std::max<Index>(data_->rows() / data_->folds().count(), 1);
    const Index most = FitTuning::blocks * each < FitTuning::pilot_held_out / 2
                           ? FitTuning::blocks
                           : FitTuning::blocks / 2;
    return std::min({ceil_div(FitTuning::pilot_held_out, each), most, folds_to_validate(*data_)});
  }

  void validate(const std::vector<Trial*>& pilots) const {
    for (Index fold = 0; fold < folds(); ++fold)
      data_->held_out(fold);  // a team must gather them in one order
    supervisor_->run(std::ssize(pilots), [&](Index task) {
      if (supervisor_->proceed()) pilots[task]->validate(folds());
    });
  }

  /// Gives each target the best of the scales that the pilots of one set of features tried.
  Outcome choose_curves(const std::vector<Pilot>& pilots, Committee plain) const {
    Outcome outcome{std::move(plain)};
    if (!pilots[0] || pilots[0]->folds() == 0) return outcome;
    for (Index m = 0; m < pilots[0]->width(); ++m) {
      Trial* best = pilots[0].get();
      for (const Pilot& pilot : pilots) {
        if (!pilot || pilot->folds() == 0 || data_->classifies() ||
            pilot->view().outputs[m].map == pilots[0]->view().outputs[m].map)
          continue;
        const Burden burden = best == pilots[0].get() ? new_curve : Burden{};
        if (prefers(pilot->scores(m), best->scores(m), burden, data_->independent_share()))
          best = pilot.get();
      }
      outcome.scores.push_back(best->scores(m));
      if (data_->classifies()) continue;
      outcome.view.outputs[m] = best->view().outputs[m];
      outcome.errors.push_back(std::max(student_scale(best->held_out().outputs[m]), least_error));
    }
    return outcome;
  }

  Outcome best_view(const std::vector<Index>& targets) {
    const std::vector<std::vector<Feature>> choices = feature_choices(*data_, targets);
    const std::vector<Output> plain = data_->outputs(targets, Curve::identity);
    std::vector<std::vector<Pilot>> pilots(choices.size());
    std::vector<Trial*> all;
    for (std::size_t c = 0; c < choices.size(); ++c) {
      for (const Curve curve : target_curves) {
        if (!is_open_to(*data_, targets, curve)) continue;
        pilots[c].push_back(make_pilot({choices[c], data_->outputs(targets, curve)}));
        if (pilots[c].back()) all.push_back(pilots[c].back().get());
      }
    }
    if (choices.size() == 1 && all.size() <= 1 && targets.size() == 1) return {{choices[0], plain}};
    validate(all);

    Outcome best = choose_curves(pilots[0], {choices[0], plain});
    for (std::size_t c = 1; c < choices.size(); ++c) {
      Outcome next = choose_curves(pilots[c], {choices[c], plain});
      const bool wins =
          best.scores.empty()
              ? choices[c].size() < choices[0].size()
              : !next.scores.empty() && prefers(mean_scores(next.scores), mean_scores(best.scores),
                                                new_view, data_->independent_share());
      if (wins) best = std::move(next);
    }
    return best;
  }

  static constexpr Burden new_view{FitTuning::strong_evidence, FitTuning::view_margin};
  static constexpr Burden new_curve{FitTuning::strong_evidence, FitTuning::curve_margin};
  /// A pilot's error below this says more about its luck than about the target.
  static constexpr double least_error = 0.003;

  const FitData* data_;
  Supervisor* supervisor_;
};

}  // namespace accrete::detail
