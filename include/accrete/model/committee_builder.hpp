#pragma once

#include <deque>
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
      : workshop_(data, supervisor), plan_(plan), options_(&options) {
    candidate.encoding = &data.encodings().warped;
    if (options.start != nullptr) {
      adopt(*options.start);
      return;
    }
    trials_ = Search(workshop_, plan_, options).run();
    while (!trials_.empty() && folds < plan_.folds && train_fold()) ++folds;
  }

  bool empty() const { return members_.empty(); }

  ModelParts refine() {
    while (std::ssize(members_) > plan_.kept) members_.pop_back();
    const TrainingSet set = workshop_.all_rows();
    // A fold in time order has not seen the latest rows, which matter most.
    train_from(0, set,
               workshop_.data().folds().in_time() ? 2 * Plan::refinement : Plan::refinement);
    if (options_->trace != nullptr) options_->trace->history = members_.front().history;
    return FitData::bare_model(*candidate.encoding, networks_from(0), set.plain);
  }

  /// The mean of all the members errs less than that of one fold's, by their spread times the
  /// difference of the two counts' reciprocals, and by about a fifth more of it for having seen all
  /// the rows. Returns the ratio of the RMS errors of one output.
  double error_ratio(Index output) const {
    const HeldOut& held_out = candidate.held_out;
    const double spread =
        held_out.mean([&](Index p) { return held_out.at(output, p).uncertainty.spread; });
    const double error =
        held_out.mean([&](Index p) { return std::pow(held_out.at(output, p).residual, 2); });
    const double gain =
        1 / static_cast<double>(plan_.members_per_fold) - 1 / static_cast<double>(members_.size());
    return std::sqrt(std::max(0.5, 1 - (gain + 0.2) * ratio(spread, error)));
  }

  std::string describe() const {
    if (options_->start != nullptr)
      return concat("an earlier model's ", members_.size(), " networks, trained further");
    std::string text = members_.size() == 1
                           ? "one network of "
                           : concat("the mean of ", members_.size(), " networks of ");
    for (std::size_t t = 0; t < std::min(trials_.size(), members_.size()); ++t)
      text += (t > 0 ? "; and of " : "") + trials_[t]->recipe.describe();
    return text;
  }

  Candidate candidate;
  /// That have been validated.
  Index folds = 0;

 private:
  /// Those of one architecture stand together, so that they share scratch memory.
  std::vector<Network> networks_from(std::size_t first) const {
    std::vector<Network> result;
    for (const bool leading : {true, false}) {
      for (std::size_t k = first; k < members_.size(); ++k) {
        if ((members_[k].recipe.architecture == members_[first].recipe.architecture) == leading)
          result.push_back(members_[k].network());
      }
    }
    return result;
  }

  /// Returns, for each of these members, whether it got to the end.
  std::vector<char> train_from(std::size_t first, const TrainingSet& set, double share) {
    Supervisor& supervisor = workshop_.supervisor();
    std::vector<char> finished(members_.size() - first);
    supervisor.run(std::ssize(finished), [&](Index task) {
      if (supervisor.proceed())
        workshop_.train(members_[first + static_cast<std::size_t>(task)], set, share);
      finished.data()[task] = static_cast<char>(!supervisor.stopped());
    });
    return finished;
  }

  bool train_fold() {
    const Workshop::Fold& fold = workshop_.fold(folds);
    const std::size_t first = members_.size();
    const auto seats = static_cast<std::size_t>(plan_.members_per_fold);
    // The search has already trained some. After a stop it may have cut them short, and only
    // the winner's first member is then worth keeping, for want of a better.
    std::vector<const Recipe*> wanted;
    for (std::size_t k = first; k < first + seats; ++k) {
      Trial& trial = *trials_[k % trials_.size()];
      const bool sound = k == 0 || !workshop_.supervisor().stopped();
      if (sound && k - first < trials_.size() && folds < std::ssize(trial.members)) {
        members_.push_back(std::move(trial.members[static_cast<std::size_t>(folds)]));
      } else {
        wanted.push_back(&trial.recipe);
      }
    }
    const std::size_t trained = members_.size();
    for (const Recipe* recipe : wanted)
      members_.emplace_back(*recipe, derive_seed(options_->seed, std::ssize(members_)));
    // A member that was cut short would only spoil the others.
    const std::vector<char> finished = train_from(trained, fold.training, 1);
    const auto whole =
        static_cast<std::size_t>(std::find(finished.begin(), finished.end(), 0) - finished.begin());
    while (members_.size() > trained + whole) members_.pop_back();
    if (members_.size() == first) return false;
    workshop_.predict(candidate.held_out, networks_from(first), fold);
    return true;
  }

  /// An earlier model's networks all go into the first fold.
  void adopt(const ModelParts& earlier) {
    const Workshop::Fold& fold = workshop_.fold(0);
    folds = plan_.folds = 1;
    plan_.kept = plan_.members_per_fold = std::ssize(earlier.members);
    for (const Network& network : earlier.members) {
      members_.emplace_back(
          Recipe::continuation(network.architecture, options_->classes,
                               fold.training.plain->all_rows(), plan_.allowance()),
          derive_seed(options_->seed, std::ssize(members_)), network);
    }
    train_from(0, fold.training, 1);
    workshop_.predict(candidate.held_out, networks_from(0), fold);
  }

  Workshop workshop_;
  Plan plan_;
  const FitOptions* options_;
  std::vector<Search::Entry> trials_;
  std::deque<Member> members_;
};

}  // namespace accrete::detail
