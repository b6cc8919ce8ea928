#pragma once

#include <cmath>

#include "accrete/model/fit_data.hpp"

namespace accrete::detail {

/// How a fit spends its work.
struct Plan {
  /// A member's share of its steps again, on all the rows, once it has been validated.
  static constexpr double refinement = 0.3;

  double work = 0;
  /// Blocks that are held out in turn, and the members that train without each.
  Index folds = 1;
  Index members_per_fold = 1;
  Index kept = 1;          ///< the members that end up in the model
  Index most_weights = 0;  ///< of one member
  /// The search costs about as much as this many members.
  double trials = 0;

  Plan(const FitData& data, const FitOptions& options) {
    const bool quick = options.effort == Effort::quick;
    const auto rows = static_cast<double>(data.rows());
    const double counted = std::min(rows, 5e4 * std::pow(rows / 5e4, 0.4));
    // More columns need more weights for the same network.
    const double breadth = std::max(1.0, static_cast<double>(data.encodings().warped.features() +
                                                             data.encodings().warped.outputs()) /
                                             40);
    work = breadth * (quick ? 1.8e7 + 4.2e4 * counted : 2e8 + 5.2e5 * counted);
    trials = quick ? 2 : 5;

    // Enough held-out rows to calibrate intervals, and with groups all of them, as they are few.
    folds = std::clamp<Index>(ceil_div(quick ? 1200 : 4000, data.rows()), 1,
                              data.classifies() && !quick ? 8 : 4);
    if (data.folds().grouped()) folds = 8;
    folds = data.folds().in_time() ? 1 : std::min(folds, data.folds().count());
    members_per_fold =
        quick ? ceil_div(2, folds) : std::max<Index>(ceil_div(6, folds), folds > 4 ? 2 : 3);
    if (options.effort == Effort::thorough) {
      work *= 8;
      members_per_fold *= 2;
    }
    // A tight limit on the weights is better spent on a few networks than on many tiny ones.
    const Index modest =
        30 * (data.encodings().warped.features() + data.encodings().warped.outputs());
    members_per_fold =
        std::clamp<Index>(options.max_weights / (folds * modest), 1, members_per_fold);
    kept = std::clamp<Index>(options.max_weights / modest, 1, members());
    most_weights = options.max_weights / kept;
  }

  /// Two thirds more members, if there is room for all their weights.
  void enlarge(Index weights_each) {
    if (4 * weights_each > most_weights || kept < members()) return;
    members_per_fold += 2 * members_per_fold / 3;
    kept = members();
  }

  Index members() const { return folds * members_per_fold; }
  /// What one member's training may cost.
  double allowance() const {
    return work / ((1 + refinement) * static_cast<double>(members()) + trials);
  }
};

}  // namespace accrete::detail
