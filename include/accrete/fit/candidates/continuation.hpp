#pragma once

// The ways to carry on from an earlier committee: as it is, with a gain and an offset, and trained
// further.

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/candidate.hpp"
#include "accrete/fit/candidates/member.hpp"
#include "accrete/fit/candidates/plan.hpp"
#include "accrete/fit/candidates/rehearsal.hpp"

namespace accrete::detail {

/// y ≈ gain·x + offset
struct Line {
  double gain = 1;
  double offset = 0;

  /// By least squares, as far as the rows show a gain other than 1. It is never negative, which
  /// would turn the model's intervals over.
  template <class X, class Y>
  static Line through(const Cases& cases, const X& x, const Y& y) {
    const double x_mean = weighted_mean(cases, x);
    const double y_mean = weighted_mean(cases, y);
    const auto moment = [&](auto f) {
      return weighted_mean(cases,
                           [&](const HeldOutCase& c) { return f(x(c) - x_mean, y(c) - y_mean); });
    };
    const double variance = moment([](double a, double) { return a * a; });
    const double slope = ratio(moment([](double a, double b) { return a * b; }), variance);
    const double noise = moment([&](double a, double b) { return std::pow(b - slope * a, 2); });
    // A prior deviation of 1 about 1 keeps rows that all lie together from tilting the line.
    const double doubt =
        noise / std::max<double>(static_cast<double>(collect(cases, x).size()) - 2, 1);
    const double gain = 1 + (slope - 1) * ratio(variance, variance + doubt);
    return improves(0, gain) && is_finite(gain) ? Line{gain, y_mean - gain * x_mean}
                                                : Line{1, y_mean - x_mean};
  }
};

/// Adds the variance of a line that was fitted to these cases, s²/n + (u − ū)²/(1 + Σ(u − ū)²/s²).
/// It matters where the rows cover little of the model's range.
inline void add_doubt_of_line(IntervalRule& rule, const Cases& cases) {
  const auto value = [](const HeldOutCase& c) { return c.uncertainty.value; };
  const double rows = effective_count(collect(cases, [](const auto& c) { return c.weight; }));
  const double centre = weighted_mean(cases, value);
  const double spread =
      weighted_mean(cases, [&](const auto& c) { return std::pow(value(c) - centre, 2); });
  const double noise = mean_square(cases);
  const double tilt = ratio(noise, noise + rows * spread);
  // A standardised target lies within 4 deviations, and a parabola needs few knots.
  constexpr double reach = 4;
  if (tilt * std::pow(reach + std::abs(centre), 2) < 0.1 * noise) return;
  IntervalRule wider = rule;
  wider.knots = {-reach, -reach / 2, 0, reach / 2, reach};
  wider.knots.insert(wider.knots.end(), rule.knots.begin(), rule.knots.end());
  if (std::abs(centre) < reach) wider.knots.push_back(centre);
  for (double& knot : wider.knots) knot = std::round(4 * knot) / 4;  // or they would pile up
  wider.knots = sorted_distinct(wider.knots);
  wider.noise.clear();
  for (const double u : wider.knots) {
    wider.noise.push_back(std::pow(rule.deviation({u}), 2) +
                          gaussian_shortfall(rule) *
                              (ratio(noise, rows) + tilt * std::pow(u - centre, 2)));
  }
  rule = std::move(wider);
}

/// Where a gain and an offset act. Under a logarithm the inner ones are an exponent and a gain.
enum class Adjustment { none, outer, inner };

/// The committee with each output's line fitted to the rows that a fold trains on.
inline Committee adjusted(Committee committee, Adjustment where, const FitData& data, Index fold) {
  if (where == Adjustment::none) return committee;
  const Rows rows = rows_in_earlier_ranges(data.sample(fold), data.options().start->encoding);
  if (rows->rows() == 0) return committee;
  HeldOut seen;
  seen.add(committee, data.encoding(), *rows);
  for (std::size_t m = 0; m < committee.outputs.size(); ++m) {
    ScalarMap& map = committee.outputs[m].map;
    if (where == Adjustment::outer) {
      const auto [gain, offset] = Line::through(
          seen.outputs[m],
          [&](const auto& c) { return committee.outputs[m].value(c.uncertainty.value); },
          [](const auto& c) { return c.actual; });
      map.scale *= gain;
      map.offset -= offset / map.scale;
      continue;
    }
    const auto [gain, offset] = Line::through(
        seen.outputs[m], [](const auto& c) { return c.uncertainty.value; },
        [](const auto& c) { return c.uncertainty.value + c.residual; });
    for (double* u : {&map.low, &map.high, &map.centre}) {
      if (std::abs(*u) < huge) *u = (*u - offset) / gain;
    }
    map.gain *= gain;
  }
  return committee;
}

/// An earlier committee, perhaps adjusted, and then perhaps trained with a pull towards its
/// weights.
class Continuation final : public Candidate {
 public:
  /// A `pull` of 0 means no training. Otherwise it is the decay on the sum of the losses.
  Continuation(const FitData& data, const Committee& start, Adjustment where, double pull,
               Supervisor& supervisor, double slope_step = 0)
      : Candidate(data, adjusted(start, where, data, FitData::everything)),
        start_(&start),
        where_(where),
        pull_(pull),
        slope_step_(slope_step),
        supervisor_(&supervisor) {}

  Committee finish() override { return trained(view(), FitData::everything); }

  std::string describe() const override {
    if (where_ == Adjustment::none && pull_ == 0)
      return "the starting model, which the new rows do not improve";
    return concat("the starting model",
                  where_ == Adjustment::none ? "" : ", with a gain and an offset",
                  pull_ > 0 ? ", trained further" : "");
  }

  bool uses_slopes() const override { return slope_step_ > 0; }

  void adapt(IntervalRule& rule, Index output) const override {
    if (where_ != Adjustment::none) add_doubt_of_line(rule, held_out().outputs[output]);
  }

  Adjustment adjustment() const { return where_; }

 private:
  Committee trained(Committee committee, Index fold) const {
    if (pull_ == 0) return committee;
    TrainingSets sets(data(), committee, 0, {slope_step_});
    TrainingSet set = sets.without(fold);
    if (const Rows both = with_rehearsal(*data().sample(fold), committee, data()))
      set.plain = cached<float>(data().encoded(both, committee, slope_step_));
    const Plan plan(data(), sets.features() + sets.outputs());
    const double allowance =
        plan.work / static_cast<double>((plan.folds + 1) * std::ssize(committee.members)) / 2;
    supervisor_->run(std::ssize(committee.members), [&](Index k) {
      Network& network = committee.members[k];
      Recipe recipe{Recipe::Method::anchored, network.architecture, 0, pull_};
      const double steps =
          allowance / recipe.step_work(set.plain->all_rows(), work::sweeps(*set.plain));
      recipe.steps = static_cast<Index>(std::clamp(steps, 30.0, 500.0));
      if (!supervisor_->proceed()) return;
      Member member(std::move(recipe), network);
      member.train(set, 1, *supervisor_);
      network = member.network();
    });
    return committee;
  }

  /// Each fold has a line of its own, so its cases are restated on the scale of the final one.
  bool predict_fold(Index fold, HeldOut& held_out) override {
    const Committee committee = trained(adjusted(*start_, where_, data(), fold), fold);
    if (pull_ > 0 && supervisor_->stopped()) return false;
    const Index first = held_out.rows();
    predict_with(committee, fold, held_out);
    for (std::size_t m = 0; where_ != Adjustment::none && m < committee.outputs.size(); ++m) {
      const ScalarMap back = view().outputs[m].map.inverse();
      for (Index p = first; p < held_out.rows(); ++p) {
        HeldOutCase& c = held_out.outputs[m][p];
        c.uncertainty.value = back(committee.outputs[m].map(c.uncertainty.value));
        if (c.weight > 0) c.residual = back(c.actual) - c.uncertainty.value;
      }
    }
    return true;
  }

  const Committee* start_;
  Adjustment where_;
  double pull_;
  double slope_step_;
  Supervisor* supervisor_;
};

}  // namespace accrete::detail
