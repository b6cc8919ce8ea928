#pragma once

#include <optional>

#include "accrete/core/pointers.hpp"
#include "accrete/model/trial.hpp"

namespace accrete::detail {

/// The rules by which recipes are tried and compared, within a plan's means.
class Contest {
 public:
  using Entry = Owned<Trial>;

  ACCRETE_LAZY Contest(Workshop& workshop, Plan& plan, const FitOptions& options)
      : workshop_(&workshop),
        plan_(&plan),
        options_(&options),
        rows_(workshop.fold(0).training.plain->all_rows()) {}

  /// That a member trains on.
  Index rows() const { return rows_; }
  bool few_rows() const { return rows_ < 2000; }
  bool classes() const { return options_->classes; }
  ACCRETE_LAZY double loss(const Trial& trial) const {
    return mean_loss(trial.held_out, classes());
  }
  /// What a recipe costs, as a share of what a member may.
  double expense(const Recipe& recipe) const { return recipe.work(rows_) / plan_->allowance(); }

  Architecture architecture(std::initializer_list<Index> hidden,
                            const ActivationTable& activation) const {
    const Encoding& encoding = workshop_->data().encodings().warped;
    return {encoding.features(), {hidden}, encoding.outputs(), activation};
  }

  /// Trains a recipe on the first fold, for as many of the `wanted` steps as the plan allows.
  /// Returns nothing if that is below the `least` that would be of use.
  ACCRETE_LAZY Entry enter(Recipe recipe, Index least, Index wanted) {
    recipe.steps =
        std::min(wanted, static_cast<Index>(plan_->allowance() / recipe.step_work(rows_)));
    if (recipe.steps < std::min(least, wanted) ||
        recipe.architecture.size() > plan_->most_weights || !workshop_->supervisor().proceed())
      return {};
    auto trial = Owned(new Trial(recipe, derive_seed(options_->seed, -++entries_), plan_->folds));
    trial->extend_to(1, *workshop_);
    if (options_->trace != nullptr) {
      options_->trace->candidates.push_back({trial->recipe.describe(),
                                             trial->recipe.architecture.size(),
                                             classes() ? loss(*trial) : std::sqrt(loss(*trial))});
    }
    return trial;
  }

  /// Takes both to more folds until the difference is clear. `handicap` is a share of the holder's
  /// loss that the challenger is forgiven.
  ACCRETE_LAZY Gain compare(Trial& challenger, Trial& holder, double handicap = 0) {
    const bool cheap = expense(challenger.recipe) < 0.25 && !classes();
    // With few rows, a large error or two would decide a comparison of squares.
    const double power = few_rows() && !classes() ? 0.5 : 1;
    for (Index folds = cheap ? plan_->folds : 1;; ++folds) {
      challenger.extend_to(folds, *workshop_);
      holder.extend_to(folds, *workshop_);
      Gain gain(challenger.held_out, holder.held_out, classes(), power);
      gain.mean += handicap * gain.baseline;
      if (gain.clear() || folds == plan_->folds || workshop_->supervisor().stopped()) return gain;
    }
  }

 private:
  Workshop* workshop_;
  Plan* plan_;
  const FitOptions* options_;
  Index rows_;
  Index entries_ = 0;
};

}  // namespace accrete::detail
