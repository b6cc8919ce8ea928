#pragma once

#include <vector>

#include "accrete/core/list.hpp"
#include "accrete/fit/candidates/search.hpp"
#include "accrete/model/baselines.hpp"

namespace accrete::detail {

/// Trains a committee. Each fold's members predict the rows that they did not see, which gives the
/// error estimate and the calibration; then every member carries on with all the rows.
class CommitteeBuilder {
 public:
  ACCRETE_LAZY CommitteeBuilder(const FitData& data, const Plan& plan, const FitOptions& options,
                                Supervisor& supervisor)
      : workshop_(data, supervisor), plan_(plan), options_(&options) {
    candidate.encoding = &data.encodings().warped;
    if (options.start != nullptr) {
      adopt(*options.start);
      return;
    }
    trials_ = Search(workshop_, plan_, options).run();
    members_ = List<Member>(plan_.members());
    while (!trials_.empty() && folds < plan_.folds && train_fold()) ++folds;
  }

  bool empty() const { return members_.empty(); }

  ACCRETE_LAZY ModelParts refine() {
    members_.truncate(plan_.kept);
    const TrainingSet set = workshop_.all_rows();
    // A fold in time order has not seen the latest rows, which matter most.
    train_from(0, set,
               workshop_.data().folds().in_time() ? 2 * Plan::refinement : Plan::refinement);
    if (options_->trace != nullptr) options_->trace->history = members_[0].history;
    return FitData::bare_model(*candidate.encoding, networks_from(0), set.plain);
  }

  /// The mean of all the members errs less than that of one fold's, by their spread times the
  /// difference of the two counts' reciprocals, and by about a fifth more of it for having seen all
  /// the rows. Returns the ratio of the RMS errors of one output.
  ACCRETE_LAZY double error_ratio(Index output) const {
    const HeldOut& held_out = candidate.held_out;
    const double spread =
        held_out.mean([&](Index p) { return held_out.at(output, p).uncertainty.spread; });
    const double error =
        held_out.mean([&](Index p) { return std::pow(held_out.at(output, p).residual, 2); });
    const double gain =
        1 / static_cast<double>(plan_.members_per_fold) - 1 / static_cast<double>(members_.size());
    return std::sqrt(std::max(0.5, 1 - (gain + 0.2) * ratio(spread, error)));
  }

  ACCRETE_LAZY std::string describe() const {
    if (options_->start != nullptr)
      return concat("an earlier model's ", members_.size(), " networks, trained further");
    std::string text = members_.size() == 1
                           ? "one network of "
                           : concat("the mean of ", members_.size(), " networks of ");
    for (Index t = 0; t < std::min(trials_.size(), members_.size()); ++t)
      text += (t > 0 ? "; and of " : "") + trials_[t]->recipe.describe();
    return text;
  }

  Candidate candidate;
  /// That have been validated.
  Index folds = 0;

 private:
  /// Those of one architecture stand together, so that they share scratch memory.
  ACCRETE_LAZY std::vector<Network> networks_from(Index first) const {
    std::vector<Network> result;
    for (const bool leading : {true, false}) {
      for (Index k = first; k < members_.size(); ++k) {
        if ((members_[k].recipe.architecture == members_[first].recipe.architecture) == leading)
          result.push_back(members_[k].network());
      }
    }
    return result;
  }

  /// Returns how many of these members, from the first on, got to the end.
  ACCRETE_LAZY Index train_from(Index first, const TrainingSet& set, double share) {
    Supervisor& supervisor = workshop_.supervisor();
    auto finished = List<bool>::of(members_.size() - first);
    supervisor.run(finished.size(), [&](Index task) {
      if (supervisor.proceed()) workshop_.train(members_[first + task], set, share);
      finished[task] = !supervisor.stopped();
    });
    Index whole = 0;
    while (whole < finished.size() && finished[whole]) ++whole;
    return whole;
  }

  ACCRETE_LAZY bool train_fold() {
    const Workshop::Fold& fold = workshop_.fold(folds);
    const Index first = members_.size();
    // The search has already trained some. After a stop it may have cut them short, and only
    // the winner's first member is then worth keeping, for want of a better.
    List<Index> wanted(plan_.members_per_fold);
    for (Index k = first; k < first + plan_.members_per_fold; ++k) {
      Trial& trial = *trials_[k % trials_.size()];
      const bool sound = k == 0 || !workshop_.supervisor().stopped();
      if (sound && k - first < trials_.size() && folds < trial.members.size()) {
        members_.add(std::move(trial.members[folds]));
      } else {
        wanted.add(k % trials_.size());
      }
    }
    const Index trained = members_.size();
    for (const Index t : wanted)
      members_.add(trials_[t]->recipe, derive_seed(options_->seed, members_.size()));
    // A member that was cut short would only spoil the others.
    members_.truncate(trained + train_from(trained, fold.training, 1));
    if (members_.size() == first) return false;
    workshop_.predict(candidate.held_out, networks_from(first), fold);
    return true;
  }

  /// An earlier model's networks all go into the first fold.
  ACCRETE_LAZY void adopt(const ModelParts& earlier) {
    const Workshop::Fold& fold = workshop_.fold(0);
    folds = plan_.folds = 1;
    plan_.kept = plan_.members_per_fold = std::ssize(earlier.members);
    members_ = List<Member>(plan_.kept);
    for (const Network& network : earlier.members) {
      members_.add(Recipe::continuation(network.architecture, options_->classes,
                                        fold.training.plain->all_rows(), plan_.allowance()),
                   derive_seed(options_->seed, members_.size()), network);
    }
    train_from(0, fold.training, 1);
    workshop_.predict(candidate.held_out, networks_from(0), fold);
  }

  Workshop workshop_;
  Plan plan_;
  const FitOptions* options_;
  List<Search::Entry> trials_;
  List<Member> members_;
};

}  // namespace accrete::detail
