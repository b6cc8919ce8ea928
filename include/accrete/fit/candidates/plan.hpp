#pragma once

// How a fit spends its work. It is counted from shapes and never from clocks, so a fit repeats.

#include <algorithm>
#include <cmath>

#include "accrete/fit/prepare/fit_data.hpp"

namespace accrete::detail {

inline const FitTuning::Budget& budget_for(Effort effort) {
  return effort == Effort::quick ? FitTuning::quick : FitTuning::normal;
}

/// How many blocks are held out in turn: enough rows to calibrate intervals on, and with groups all
/// of them, as groups are few.
inline Index folds_to_validate(const FitData& data) {
  const FitTuning::Budget& budget = budget_for(data.options().effort);
  const Folds& folds = data.folds();
  if (folds.in_time()) return 1;
  const double distinct = data.independent_share() * static_cast<double>(data.rows());
  // Among few rows, networks may learn a glitch by heart. Only holding it out shows it then.
  const Index few = data.may_have_glitches() ? budget.rows_for_one_fold : budget.rows_for_all_folds;
  if (folds.grouped() || distinct <= static_cast<double>(few)) return folds.count();
  // A row tells less about a classifier than about a regression.
  const bool more = data.classifies() && data.options().effort != Effort::quick;
  const auto wanted = std::ceil(static_cast<double>(budget.rows_for_one_fold) / distinct);
  return std::min({static_cast<Index>(wanted), FitTuning::blocks / (more ? 1 : 2), folds.count()});
}

/// For one committee of networks.
struct Plan {
  double work = 0;
  /// Blocks that are held out in turn, and the members that train without each.
  Index folds = 1;
  Index members_per_fold = 1;
  Index kept = 1;          ///< the members that end up in the model
  Index most_weights = 0;  ///< of one member
  double trials = 0;       ///< what the search costs, in members

  /// `columns` counts the features and the outputs.
  Plan(const FitData& data, Index columns, Index max_weights = FitTuning::most_weights)
      : folds(folds_to_validate(data)) {
    const Effort effort = data.options().effort;
    const FitTuning::Budget& budget = budget_for(effort);
    const auto rows = static_cast<double>(data.rows());
    const double sweeps = data.has_slopes() ? 3 : 1;  // as for one target
    const double counted =
        std::min(rows, FitTuning::many_rows *
                           std::pow(rows / FitTuning::many_rows, FitTuning::many_rows_power));
    const double breadth = std::max(1.0, static_cast<double>(columns) / FitTuning::usual_breadth);
    work = breadth * sweeps * (budget.fixed + budget.per_row * counted);
    trials = budget.trials;

    // A fold's spread takes at least two members, and is steadier with three. Classes need none.
    const Index for_spread = effort == Effort::quick || data.classifies() ? 1
                             : 2 * folds > FitTuning::blocks              ? 2
                                                                          : 3;
    members_per_fold = std::max(ceil_div(budget.members, folds), for_spread);
    if (effort == Effort::thorough) {
      work *= FitTuning::thorough_work;
      members_per_fold *= 2;
    }
    // A tight limit on the weights is better spent on a few networks than on many tiny ones.
    const Index modest = FitTuning::modest_weights * columns;
    members_per_fold = std::clamp<Index>(max_weights / (folds * modest), 1, members_per_fold);
    kept = std::clamp<Index>(max_weights / modest, 1, members());
    most_weights = max_weights / kept;
  }

  /// Up to two thirds more members, if there is room for all their weights.
  void enlarge(Index weights_each) {
    if (4 * weights_each > most_weights || kept < members()) return;
    const Index most = std::max(members_per_fold, FitTuning::most_members / folds);
    members_per_fold = std::min(members_per_fold + 2 * members_per_fold / 3, most);
    kept = members();
  }

  Index members() const { return folds * members_per_fold; }
  /// What one member's training may cost.
  double allowance() const {
    return work / ((1 + FitTuning::refinement) * static_cast<double>(members()) + trials);
  }
};

}  // namespace accrete::detail
