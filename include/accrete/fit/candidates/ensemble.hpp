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
  /// Searches for its recipes.
  Ensemble(const FitData& data, const Committee& view, const Plan& plan, Supervisor& supervisor)
      : Candidate(data, view),
        sets_(std::make_shared<TrainingSets>(data, view)),
        plan_(plan),
        supervisor_(&supervisor) {
    supervisor.expect(plan_.work);
    sets_->consider_decorrelating();
    trials_ = Search(sets_, plan_, supervisor).run();
  }

  /// Frees the training rows, which `finish` makes again.
  void rest() { sets_->clear(); }

  Committee finish() override {
    while (std::ssize(members_) > plan_.kept) members_.pop_back();
    rest();
    const TrainingSet set = sets_->without(FitData::everything);
    // A fold in time order has not seen the latest rows, which matter most.
    train_from(0, set, FitTuning::refinement * (data().folds().in_time() ? 2 : 1));
    if (FitTrace* trace = data().options().trace) trace->history = members_[0].history;
    Committee committee = with_members(networks_from(0), set.plain);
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

 private:
  /// Those of one architecture stand together, so that they share scratch memory.
  std::vector<Network> networks_from(Index first) const {
    std::vector<Network> networks;
    for (Index k = first; k < std::ssize(members_); ++k) networks.push_back(members_[k].network());
    const Architecture& leading = members_[first].recipe.architecture;
    std::stable_partition(networks.begin(), networks.end(),
                          [&](const Network& network) { return network.architecture == leading; });
    return networks;
  }

  /// For each output, the members' mean spread on rows that all of them have trained on.
  std::vector<double> spreads_of(const Committee& committee) const {
    std::vector<double> sums(committee.width());
    for_each_case(committee, data().encoding(), *head(data().sample(0), 1024),
                  [&](Index, Index m, const HeldOutCase& c) { sums[m] += c.uncertainty.spread; });
    return sums;
  }

  /// Returns how many of these members, from the first on, got to the end.
  Index train_from(Index first, const TrainingSet& set, double share) {
    std::vector<char> finished(members_.size() - first);
    supervisor_->run(std::ssize(finished), [&](Index task) {
      if (supervisor_->proceed()) members_[first + task].train(set, share, *supervisor_);
      finished[task] = supervisor_->stopped() ? 0 : 1;
    });
    return std::find(finished.begin(), finished.end(), 0) - finished.begin();
  }

  bool predict_fold(Index fold, HeldOut& held_out) override {
    if (trials_.empty()) return false;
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
    const TrainingSet& set = sets_->without(fold);
    members_.erase(members_.begin() + trained + train_from(trained, set, 1), members_.end());
    if (std::ssize(members_) == first) return false;
    const Committee committee = with_members(networks_from(first), set.plain);
    if (fold == 0) first_spreads_ = spreads_of(committee);
    predict_with(committee, fold, held_out);
    return true;
  }

  std::shared_ptr<TrainingSets> sets_;
  Plan plan_;
  Supervisor* supervisor_;
  std::vector<Search::Entry> trials_;
  std::vector<Member> members_;
  std::vector<double> first_spreads_;
  std::vector<double> final_spreads_;
};

}  // namespace accrete::detail
