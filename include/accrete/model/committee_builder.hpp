#pragma once

#include <optional>
#include <vector>

#include "accrete/model/baselines.hpp"
#include "accrete/model/search.hpp"

namespace accrete::detail {

/// Trains a committee. Each fold's members predict the rows that they did not see, which gives the
/// error estimate and the calibration; then every member carries on with all the rows.
class CommitteeBuilder {
 public:
  CommitteeBuilder(const FitData& data, const Plan& plan, const FitOptions& options,
                   Supervisor& supervisor)
      : data_(&data), plan_(plan), options_(&options), supervisor_(&supervisor) {
    candidate.encoding = &data.encodings().warped;
    for (; folds < plan_.folds && (folds == 0 || !supervisor.stopped()); ++folds) {
      if (!train_fold()) break;
    }
  }

  bool empty() const { return members_.empty(); }

  ModelParts refine() {
    const TrainingSet set = training_set(FitData::everything);
    // A fold in time order has not seen the latest rows, which matter most.
    const double share = data_->folds().in_time() ? 2 * Plan::refinement : Plan::refinement;
    supervisor_->run(std::ssize(members_), [&](Index k) { train(members_.data()[k], set, share); });
    if (options_->trace != nullptr) options_->trace->history = members_.front().history;
    return FitData::bare_model(*candidate.encoding, networks(0), set.plain);
  }

  /// The mean of more members errs less than that of one fold's: by the spread times the
  /// difference of the sizes' reciprocals. Returns the ratio of the two RMS errors for one output.
  double error_ratio(Index output) const {
    const HeldOut& held_out = candidate.held_out;
    const double spread =
        held_out.mean([&](Index p) { return held_out.at(output, p).uncertainty.spread; });
    const double error =
        held_out.mean([&](Index p) { return std::pow(held_out.at(output, p).residual, 2); });
    return std::sqrt(std::max(0.5, 1 - ratio(spread, error) * static_cast<double>(folds - 1) /
                                           static_cast<double>(members_.size())));
  }

  std::string describe() const {
    std::string text = members_.size() == 1
                           ? "one network of "
                           : concat("the mean of ", members_.size(), " networks of ");
    for (std::size_t r = 0; r < recipes_.size(); ++r)
      text += (r > 0 ? "; and of " : "") + recipes_[r].describe();
    return options_->start != nullptr
               ? concat("an earlier model's ", members_.size(), " networks, trained further")
               : text;
  }

  Candidate candidate;
  /// That have been validated.
  Index folds = 0;

 private:
  TrainingSet training_set(Index fold) const {
    return data_->training_set(fold, *candidate.encoding, data_->rows(), Precision::single);
  }

  /// Those of one recipe stand together in each fold, so that they share scratch memory.
  std::vector<Network> networks(std::size_t first) const {
    std::vector<Network> result;
    for (std::size_t k = first; k < members_.size(); ++k) result.push_back(members_[k].network());
    const Architecture leader = result.front().architecture;
    std::stable_partition(result.begin(), result.end(),
                          [&](const Network& network) { return network.architecture == leader; });
    return result;
  }

  void train(Member& member, const TrainingSet& set, double share) {
    if (!supervisor_->proceed()) return;
    member.train(set, share, [&] { return supervisor_->proceed(); });
    supervisor_->count(share * member.recipe.work(set.plain->all_rows()));
  }

  bool train_fold() {
    const TrainingSet set = training_set(folds);
    const Rows held_out = data_->held_out_rows(folds);
    const std::size_t first = members_.size();
    if (options_->start != nullptr) {
      adopt_members(set);
    } else if (folds == 0) {
      for (Search::Trial& trial :
           Search(*data_, plan_, *options_, *supervisor_, set, held_out).run()) {
        if (std::ssize(recipes_) == plan_.members()) break;
        recipes_.push_back(trial.member.recipe);
        if (std::ssize(members_) < plan_.members_per_fold)
          members_.push_back(std::move(trial.member));
      }
    }
    const std::size_t trained = options_->start != nullptr ? first : members_.size();
    while (!recipes_.empty() && std::ssize(members_) < (folds + 1) * plan_.members_per_fold) {
      members_.emplace_back(recipes_[members_.size() % recipes_.size()],
                            derive_seed(options_->seed, std::ssize(members_)));
    }
    std::vector<char> finished(members_.size(), 1);
    supervisor_->run(static_cast<Index>(members_.size() - trained), [&](Index task) {
      const std::size_t k = trained + static_cast<std::size_t>(task);
      train(members_[k], set, 1);
      finished[k] = static_cast<char>(!supervisor_->stopped() || options_->start != nullptr);
    });
    // A member that was cut short would only spoil the others.
    for (std::size_t k = members_.size(); k-- > trained;) {
      if (finished[k] == 0) members_.erase(members_.begin() + static_cast<Index>(k));
    }
    if (members_.size() == first) return false;
    data_->predict(candidate.held_out, *candidate.encoding, networks(first), held_out, set.plain);
    return true;
  }

  /// An earlier model's networks all go into the first fold.
  void adopt_members(const TrainingSet& set) {
    plan_.folds = 1;
    plan_.members_per_fold = std::ssize(options_->start->members);
    for (const Network& network : options_->start->members) {
      members_.emplace_back(continuation(network.architecture, set, plan_),
                            derive_seed(options_->seed, std::ssize(members_)), network);
    }
  }

  const FitData* data_;
  Plan plan_;
  const FitOptions* options_;
  Supervisor* supervisor_;
  std::vector<Recipe> recipes_;
  std::vector<Member> members_;
};

}  // namespace accrete::detail
