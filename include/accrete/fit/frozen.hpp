#pragma once

// A sensor that sticks repeats its last reading. Along a sweep that looks like a plateau, and
// neighbours confirm it. But a real plateau would be as noisy as the other rows.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/fit/residuals.hpp"

namespace accrete::detail {

/// Finds the runs of one value among a target's rows.
class FrozenRuns {
 public:
  /// Cells come in the order of their rows.
  void see(const Residual& cell) {
    ++cells_;
    if (open_.cells == 0 || cell.actual != open_.first.actual) close(cell);
    open_.last_row = cell.row;
    open_.moves |= cell.predicted != open_.first.predicted;
    open_.square_scores += cell.score * cell.score;
    ++open_.cells;
  }

  /// Keeps the runs that nothing else explains, and returns whether the team has any. `noise` is a
  /// share of the target's deviation. A model that was fitted `without` them must contradict them.
  bool judge(const TargetFacts& facts, double noise, bool without, const Team& team) {
    close({});
    const double cells = team.sum(cells_);
    // Coarse readings and copied rows repeat all along the file.
    const bool are_odd = team.sum(short_repeats_) < FitTuning::frozen_repeats * cells &&
                         team.sum(in_runs_) < FitTuning::frozen_share * cells;
    std::erase_if(runs_, [&](const Run& run) {
      // The ends are saturation, and 0 is a dead band.
      const double y = run.first.actual;
      const bool is_natural = y == facts.least || y == facts.most || y == 0 || !run.moves;
      const bool fits = without && std::sqrt(run.square_scores / run.cells) < FitTuning::suspicion;
      return !are_odd || noise < FitTuning::frozen_noise || is_natural || fits;
    });
    return team.any(!runs_.empty());
  }

  /// The first row of a run is the last true reading.
  bool holds(Index row) const {
    return std::any_of(runs_.begin(), runs_.end(),
                       [&](const Run& run) { return row > run.first.row && row <= run.last_row; });
  }

 private:
  struct Run {
    Residual first = {};
    Index last_row = 0;
    double cells = 0;
    double square_scores = 0;
    bool moves = false;  ///< or else the inputs stood still too
  };

  void close(const Residual& next) {
    constexpr std::size_t most_runs = 100;
    const Run run = std::exchange(open_, {next});
    if (run.cells < FitTuning::frozen_rows) {
      short_repeats_ += std::max(run.cells - 1, 0.0);
      return;
    }
    in_runs_ += run.cells;
    if (runs_.size() < most_runs) runs_.push_back(run);
  }

  Run open_;
  std::vector<Run> runs_;
  double cells_ = 0;
  double short_repeats_ = 0;
  double in_runs_ = 0;
};

}  // namespace accrete::detail
