#pragma once

// The ways to carry on from an earlier committee: as it is, adjusted, and trained further.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/adjustment.hpp"
#include "accrete/fit/candidates/candidate.hpp"
#include "accrete/fit/candidates/member.hpp"
#include "accrete/fit/candidates/plan.hpp"
#include "accrete/fit/candidates/rehearsal.hpp"

namespace accrete::detail {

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
                  where_ == Adjustment::none     ? ""
                  : where_ == Adjustment::tilted ? ", with a gain and a plane"
                                                 : ", with a gain and an offset",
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
