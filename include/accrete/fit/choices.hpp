#pragma once

// Keeps, for each target, the candidate that the rule prefers so far.

#include <memory>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/candidate.hpp"

namespace accrete::detail {

/// A holder that is `presumed` claims nothing that the rows would have to show, as the mean does,
/// or an earlier model. It takes strong evidence to unseat.
enum class Standing { earned, presumed };

struct Choice {
  std::shared_ptr<Candidate> candidate = {};
  Index output = 0;
  Standing standing = Standing::earned;

  const Cases& cases() const { return candidate->held_out().outputs[output]; }
};

class Choices {
 public:
  Choices(const FitData& data, Index folds)
      : data_(&data), folds_(folds), by_target_(data.targets().size()) {}

  /// Validates a candidate and lets it challenge for each of its targets. The first to come for a
  /// target holds it. Returns whether it took any.
  bool offer(const std::shared_ptr<Candidate>& candidate, Burden burden,
             Standing standing = Standing::earned) {
    candidate->validate(folds_);
    if (candidate->folds() == 0) return false;
    bool took = false;
    for (Index m = 0; m < candidate->width(); ++m) {
      Choice& holder = by_target_[candidate->target(m)];
      const Burden needed =
          holder.standing == Standing::presumed ? strong(burden, *candidate) : burden;
      if (holder.candidate &&
          !prefers(candidate->scores(m), holder.candidate->scores(holder.output), needed,
                   data_->independent_share()))
        continue;
      holder = {candidate, m, standing};
      took = true;
    }
    return took;
  }

  Index folds() const { return folds_; }
  const std::vector<Choice>& by_target() const { return by_target_; }

  /// For each target the RMSE in its own units; for classes the error rate.
  std::vector<double> errors() const {
    std::vector<double> all;
    for (const Choice& choice : by_target_)
      all.push_back(error_of(*choice.candidate, choice.output));
    return all;
  }

  /// For each target the mean square in the networks' units; for classes the log loss.
  std::vector<double> losses() const {
    std::vector<double> all;
    for (const Choice& choice : by_target_)
      all.push_back(data_->classifies() ? choice.candidate->loss()
                                        : detail::mean_square(choice.cases()));
    return all;
  }

  /// Of the held-out residuals of a committee's targets, in the networks' units.
  double mean_square(const Committee& committee) const {
    double sum = 0;
    for (const Output& output : committee.outputs)
      sum += detail::mean_square(by_target_[output.target].cases());
    return sum / static_cast<double>(committee.outputs.size());
  }

  static double error_of(const Candidate& candidate, Index m) {
    if (candidate.data().classifies()) return candidate.held_out().error_rate();
    return rmse(candidate.smeared(m), candidate.held_out().outputs[m]);
  }

 private:
  /// A rare class has all its gain in a few rows, which standard errors cannot credit. But the
  /// likelihoods of classes are exact, so their ratio is evidence enough.
  Burden strong(Burden burden, const Candidate& challenger) const {
    if (!data_->classifies()) return {FitTuning::strong_evidence, burden.margin};
    const double rows =
        data_->independent_share() * static_cast<double>(challenger.held_out().rows());
    return {0, burden.margin + ratio(FitTuning::strong_nats, rows)};
  }

  const FitData* data_;
  Index folds_;
  std::vector<Choice> by_target_;
};

}  // namespace accrete::detail
