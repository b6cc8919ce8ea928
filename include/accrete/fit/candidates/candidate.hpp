#pragma once

// What every way to fit has in common. A new one derives from `Candidate`, and is offered in
// fit/choose.hpp. Whatever it is inside, it finishes as a `Committee` of networks. The code that
// offers it checks that it suits the task, asks the supervisor whether to
// proceed, and says what it must show, as a `Burden`.
//
// It gets its rows as `data().encoded(data().sample(fold), view())`, or from `TrainingSets`. Read,
// they have a pattern per column: the targets, then the weight, then the features. A missing target
// is `MaskedSquaredError::absent`. Its networks must keep `data().trends(view())`, as `Signs` makes
// them. The sample is the same in every process of a team, so use it
// through `replicate`. A network needs an input: `Feature::nothing()` serves where there is none.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/reshape.hpp"
#include "accrete/fit/candidates/score.hpp"
#include "accrete/fit/prepare/fit_data.hpp"
#include "accrete/objective/basis_sums.hpp"

namespace accrete::detail {

/// Adds the Laplace approximation for the first member's output layer: with G the Gram matrix of
/// its basis a over the `rows` that it trained on, the variance of an output is noise·aᵀG⁻¹a.
/// It is left out where it would dwarf the networks. `sample` is of those rows, encoded.
inline void add_leverage(Committee& committee, const Rows& sample, Index rows) {
  const Network& first = committee.members.front();
  const Index basis = first.architecture.output().fan_in();
  if (committee.outputs.empty() || basis * basis > 10'000 + 8 * first.weights.size()) return;
  // The rows of a field have fewer targets, and the basis does not depend on those.
  const Network network = with_outputs(first, first_indices(sample->outputs()));
  BasisSums sums({.architecture = network.architecture,
                  .rows = head(sample, 1024 + 8 * basis),
                  .threads = 1,
                  .centred = true});
  sums.accumulate(network.weights);
  const Matrix gram = sums.gram() * static_cast<double>(rows * network.architecture.outputs());
  // The prior, which also keeps the factor fit for single precision
  const double prior = 0.01 + 1e-5 * static_cast<double>(rows);
  if (all_finite(gram.data(), gram.size()))
    committee.laplace = to_matrix(Cholesky(panel(gram), 0, prior).inverse_factor().view());
}

/// A way to fit some of the targets, and how it did on held-out rows.
class Candidate {
 public:
  /// The view is a committee without members: the features, and the targets on their scales.
  Candidate(const FitData& data, Committee view) : data_(&data), view_(std::move(view)) {}
  Candidate(const Candidate&) = delete;
  Candidate& operator=(const Candidate&) = delete;
  virtual ~Candidate() = default;

  /// Trained on all the rows.
  const Committee& finished() {
    if (!finished_) finished_ = finish();
    return *finished_;
  }
  /// Once it is finished.
  virtual std::string describe() const = 0;
  virtual bool uses_slopes() const { return false; }
  /// Suits an interval from the held-out rows to the finished committee.
  virtual void adapt(IntervalRule&, Index /*output*/) const {}

  /// Predicts the held-out rows of the first folds, or of as many as there is time for.
  void validate(Index folds) {
    while (folds_ < folds && predict_fold(folds_, held_out_)) {
      ++folds_;
      scores_.clear();
    }
  }

  const FitData& data() const { return *data_; }
  const Committee& view() const { return view_; }
  const HeldOut& held_out() const { return held_out_; }
  Index folds() const { return folds_; }

  /// A classifier counts as having one output, for its one target.
  Index width() const { return std::max<Index>(std::ssize(view_.outputs), 1); }
  Index target(Index output) const {
    return view_.outputs.empty() ? 0 : view_.outputs[output].target;
  }

  /// From an earlier model, whose networks and calibration are in the view.
  bool carries_on() const { return !view_.members.empty(); }

  /// An output whose value estimates the mean. An earlier model's has its smear already.
  Output smeared(Index m) const {
    Output output = view_.outputs[m];
    if (!carries_on()) output.smear = calibrate_smear(output.map, held_out_.outputs[m]);
    return output;
  }

  const Scores& scores(Index output) {
    if (scores_.empty()) scores_.resize(width());
    if (scores_[output].empty()) {
      scores_[output] = data().classifies()
                            ? score_classes(held_out_)
                            : score_output(smeared(output), held_out_.outputs[output],
                                           data().targets()[target(output)].deviation);
    }
    return scores_[output];
  }

  /// Of all its targets together.
  Scores scores() {
    for (Index m = 0; m < width(); ++m) scores(m);
    return mean_scores(scores_);
  }

  /// The mean squared residual in the networks' units, or the log loss.
  double loss() const {
    if (data().classifies())
      return held_out_.mean([&](Index p) { return held_out_.log_loss(p, 1); });
    double sum = 0;
    for (const Cases& cases : held_out_.outputs) sum += mean_square(cases);
    return sum / static_cast<double>(width());
  }

 protected:
  virtual Committee finish() = 0;
  /// Trains without a fold's rows and adds its predictions of them. Returns whether it could.
  virtual bool predict_fold(Index fold, HeldOut& held_out) = 0;

  /// For a candidate whose held-out predictions have changed.
  void forget_folds() {
    folds_ = 0;
    held_out_ = {};
  }

  void predict_with(const Committee& committee, Index fold, HeldOut& held_out) const {
    held_out.add(committee, data().encoding(), *data().held_out(fold));
  }

  /// The view with these members, which have trained on `rows`: encoded ones.
  Committee with_members(std::vector<Network> members, const Rows& rows) const {
    Committee committee = view_;
    committee.members = std::move(members);
    add_leverage(committee, rows, rows->all_rows());
    return committee;
  }

 private:
  const FitData* data_;
  Committee view_;
  HeldOut held_out_;
  Index folds_ = 0;
  std::optional<Committee> finished_;
  std::vector<Scores> scores_;  ///< for each output, once they are asked for
};

}  // namespace accrete::detail
