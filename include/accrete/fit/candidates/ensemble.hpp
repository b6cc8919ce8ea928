#pragma once

// A committee of networks. Each fold's members predict the rows that they did not see; then every
// member carries on with all the rows.

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/search.hpp"

namespace accrete::detail {

class Ensemble final : public Candidate {
 public:
  /// Of the recipes that a search found with this plan.
  Ensemble(std::vector<Search::Entry> trials, const Plan& plan, Supervisor& supervisor)
      : Candidate(trials[0]->data(), trials[0]->view()),
        plan_(plan),
        supervisor_(&supervisor),
        trials_(std::move(trials)) {}

  /// Frees the training rows, which `finish` makes again.
  void rest() {
    for (const Search::Entry& trial : trials_) trial->sets()->clear();
  }

  Committee finish() override {
    while (std::ssize(members_) > plan_.kept) members_.pop_back();
    rest();
    // A fold in time order has not seen the latest rows, which matter most.
    train_from(0, FitData::everything, FitTuning::refinement * (data().folds().in_time() ? 2 : 1));
    if (FitTrace* trace = data().options().trace) trace->history = members_[0].history;
    Committee committee = committee_from(0, FitData::everything);
    final_spreads_ = spreads_of(committee);
    rest();
    return committee;
  }

  /// The mean of all the members errs less than that of one fold's, by their spread times the
  /// difference of the two counts' reciprocals, and by about a fifth more of it for having seen all
  /// the rows. Further training also changes the spread itself, by no more than it does the error.
  void adapt(IntervalRule& rule, Index output) const override {
    const Cases& cases = held_out().outputs[output];
    const double spread = weighted_mean(cases, [](const auto& c) { return c.uncertainty.spread; });
    const double gain =
        1 / static_cast<double>(plan_.members_per_fold) - 1 / static_cast<double>(members_.size());
    // A handful of rows cannot vouch for that.
    if (std::ssize(cases) > FitTuning::handful)
      rule.widen(std::sqrt(std::max(0.5, 1 - (gain + 0.2) * ratio(spread, mean_square(cases)))));
    if (first_spreads_[output] > 0 && final_spreads_[output] > 0)
      rule.spread_weight *= std::clamp(first_spreads_[output] / final_spreads_[output], 0.25, 4.0);
  }

  std::string describe() const override {
    const Index count = std::min(std::ssize(members_), plan_.kept);
    std::string text =
        count == 1 ? "one network of " : concat("the mean of ", count, " networks of ");
    for (Index t = 0; t < std::min(std::ssize(trials_), count); ++t)
      text += (t > 0 ? "; and of " : "") + trials_[t]->describe();
    return text;
  }
  bool uses_slopes() const override { return trials_[0]->uses_slopes(); }

 private:
  /// Those of one architecture stand together, so that they share scratch memory.
  Committee committee_from(Index first, Index fold) const {
    std::vector<Network> networks;
    for (Index k = first; k < std::ssize(members_); ++k)
      networks.push_back(with_more_inputs(members_[k].network(), std::ssize(view().features)));
    const Architecture leading = networks[0].architecture;
    std::stable_partition(networks.begin(), networks.end(),
                          [&](const Network& network) { return network.architecture == leading; });
    return with_members(std::move(networks), trials_[0]->sets()->without(fold).plain);
  }

  /// For each output, the members' mean spread on rows that all of them have trained on.
  std::vector<double> spreads_of(const Committee& committee) const {
    std::vector<double> sums(committee.width());
    for_each_case(committee, data().encoding(), *head(data().sample(0), 1024),
                  [&](Index, Index m, const HeldOutCase& c) { sums[m] += c.uncertainty.spread; });
    return sums;
  }

  /// Returns how many of these members, from the first on, got to the end.
  Index train_from(Index first, Index fold, double share) {
    const TrainingSet widest = trials_.front()->sets()->without(fold);
    const TrainingSet other = trials_.back()->sets()->without(fold);
    std::vector<char> finished(members_.size() - first);
    supervisor_->run(std::ssize(finished), [&](Index task) {
      Member& member = members_[first + task];
      const bool sees_all = member.recipe.architecture.inputs() == widest.plain->inputs();
      if (supervisor_->proceed()) member.train(sees_all ? widest : other, share, *supervisor_);
      finished[task] = supervisor_->stopped() ? 0 : 1;
    });
    return std::find(finished.begin(), finished.end(), 0) - finished.begin();
  }

  bool predict_fold(Index fold, HeldOut& held_out) override {
    const Index first = std::ssize(members_);
    // The search has already trained some. After a stop it may have cut them short, and only
    // the winner's first member is then worth keeping, for want of a better.
    std::vector<const Recipe*> wanted;
    for (Index k = first; k < first + plan_.members_per_fold; ++k) {
      Trial& trial = *trials_[k % std::ssize(trials_)];
      const bool sound = k == 0 || !supervisor_->stopped();
      if (sound && k - first < std::ssize(trials_) && fold < trial.folds()) {
        members_.push_back(std::move(trial.members[fold]));
      } else {
        wanted.push_back(&trial.recipe);
      }
    }
    const Index trained = std::ssize(members_);
    for (const Recipe* recipe : wanted)
      members_.emplace_back(*recipe, derive_seed(data().options().seed, std::ssize(members_)));
    // A member that was cut short would only spoil the others.
    members_.erase(members_.begin() + trained + train_from(trained, fold, 1), members_.end());
    if (std::ssize(members_) == first) return false;
    const Committee committee = committee_from(first, fold);
    if (fold == 0) first_spreads_ = spreads_of(committee);
    predict_with(committee, fold, held_out);
    return true;
  }

  Plan plan_;
  Supervisor* supervisor_;
  std::vector<Search::Entry> trials_;
  std::vector<Member> members_;
  std::vector<double> first_spreads_;
  std::vector<double> final_spreads_;
};

}  // namespace accrete::detail
