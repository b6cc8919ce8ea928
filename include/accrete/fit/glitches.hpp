#pragma once

// Finds the cells that the other rows contradict, by their residuals and never by their size.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "accrete/fit/confirmation.hpp"
#include "accrete/fit/frozen.hpp"

namespace accrete::detail {

/// Counts scores by size, in steps of √2 from 1.
struct ScoreHistogram {
  static constexpr int bins = 64;
  std::array<double, bins> counts{};

  static double edge(int bin) { return std::exp2(bin / 2.0); }
  void add(double score) {
    const double size = std::abs(score);
    if (size >= 1) ++counts[static_cast<int>(std::min(2 * std::log2(size), bins - 1.0))];
  }

  /// The least size from `least` on, beyond which scores stand apart from the tail of the others:
  /// they outnumber those of half the size by these `odds`, give or take one. The odds are 1 in
  /// Cauchy's tail, and up to 2 in a wide lognormal's.
  double threshold(double least, double odds = 1) const {
    double found = huge;
    double beyond = 0;
    for (int bin = bins - 1; bin >= 2 && edge(bin) >= least; --bin) {
      beyond += counts[bin];
      if (beyond > 0 && odds * (counts[bin - 1] + counts[bin - 2] - 1) < beyond) found = edge(bin);
    }
    return found;
  }
};

/// What a look at the residuals found.
struct Findings {
  /// Sorted, with rows numbered over the whole team.
  std::vector<SetAside> glitches = {};
  /// Ramps that would let a model follow the peaks that it misses, and the doubt about their edges.
  std::vector<Gap> edges = {};
  std::vector<Summit> summits = {};
  /// Whether a fit with these findings would differ much from the one that was looked at.
  bool call_for_refit = false;
  /// For each target, what the cells that were set aside before add to the mean squared error, over
  /// the target's variance; and their share of the weight.
  std::vector<double> set_aside_square = {};
  std::vector<double> set_aside_share = {};
};

/// Among few rows a gross glitch bends a fit so far that it hides in the errors that it causes. So
/// a row that is far out, and holds much of the held-out squared error, is tried by a fit without
/// it. If it has left nothing but the mean, the `plane` shows it best.
inline std::vector<SetAside> dominant_cells(const FitData& data, const Choices& choices,
                                            const Candidate& plane) {
  if (data.rows() < FitTuning::blocks || data.rows() > FitTuning::hiding_rows) return {};
  std::vector<double> rows;
  for (Index fold = 0; fold < choices.folds(); ++fold) {
    const std::vector<double> numbers = data.held_out_numbers(fold);
    rows.insert(rows.end(), numbers.begin(), numbers.end());
  }
  std::vector<SetAside> cells;
  for (const Index m : data.all_targets()) {
    const Choice& choice = choices.by_target()[m];
    const bool is_mean = choice.candidate->view().features == std::vector{Feature::nothing()};
    const Cases& cases = is_mean ? plane.held_out().outputs[m] : choice.cases();
    const auto energy = [](const HeldOutCase& c) { return c.weight * c.residual * c.residual; };
    const std::vector<double> energies = collect(cases, energy);
    const double total = std::accumulate(energies.begin(), energies.end(), 0.0);
    for (std::size_t p = 0; p < cases.size() && data.targets()[m].mode_share < 0.5; ++p) {
      if (std::abs(cases[p].residual) >= FitTuning::least_peak &&
          energy(cases[p]) > FitTuning::dominant_share * total)
        cells.push_back({static_cast<Index>(rows[p]), m});
    }
  }
  std::sort(cells.begin(), cells.end());
  return cells;
}

class GlitchSearch {
 public:
  /// `set_aside` are the cells that the model was fitted without, and `summits` the peaks that
  /// earlier fits missed.
  GlitchSearch(const FitData& data, const Residuals& residuals,
               const std::vector<SetAside>& set_aside, const std::vector<Summit>& summits)
      : data_(&data),
        residuals_(&residuals),
        set_aside_(&set_aside),
        summits_(&summits),
        totals_(data.targets().size()),
        frozen_(totals_.size()) {}

  Findings run() && {
    add_up();
    std::vector<std::vector<Residual>> witnesses(totals_.size());
    if (std::any_of(totals_.begin(), totals_.end(),
                    [](const Totals& t) { return t.may_have_glitches(); })) {
      residuals_->for_each([&](const Residual& cell) {
        const Totals& totals = totals_[cell.target];
        if (frozen_[cell.target].holds(cell.row))
          findings_.glitches.push_back(number_of(cell));
        else if (totals.may_have_glitches() &&
                 (std::abs(cell.score) >= FitTuning::suspicion || is_stuck(cell)))
          witnesses[cell.target].emplace_back(cell).set_aside = was_set_aside(cell);
      });
    }
    for (Index m = 0; m < std::ssize(totals_); ++m) {
      if (totals_[m].may_have_glitches()) judge_target(m, witnesses[m]);
    }
    share_glitches();
    return std::move(findings_);
  }

 private:
  /// One target's sums over the team. It holds only doubles, to be summed as such.
  struct Totals {
    ScoreHistogram histogram;
    double weight = 0;
    double energy = 0;  ///< of the cells that were not set aside
    double set_aside_weight = 0;
    double set_aside_square = 0;
    /// How far predictions lie from the commonest value: where the cell holds it, and elsewhere.
    double distance_at_mode[2] = {};
    double cells_at_mode[2] = {};
    double threshold = 0;
    double stuck = 0;
    double frozen = 0;
    /// Of the suspects that are high enough to be a peak's.
    double high_energy = 0;

    bool bent_by(double part) const { return part > FitTuning::bending_share * energy; }
    bool may_have_glitches() const {
      return threshold < huge || stuck + frozen > 0 || bent_by(high_energy);
    }
  };

  bool was_set_aside(const Residual& cell) const {
    return std::binary_search(set_aside_->begin(), set_aside_->end(), number_of(cell));
  }
  SetAside number_of(const Residual& cell) const {
    return {data_->given()->first_row() + cell.row, cell.target};
  }
  bool is_stuck(const Residual& cell) const {
    return totals_[cell.target].stuck > 0 && cell.actual == data_->targets()[cell.target].mode;
  }

  void add_up() {
    residuals_->for_each([&](const Residual& cell) {
      const TargetFacts& facts = data_->targets()[cell.target];
      Totals& totals = totals_[cell.target];
      totals.histogram.add(cell.score);
      totals.weight += cell.weight;
      frozen_[cell.target].see(cell);
      if (was_set_aside(cell)) {
        totals.set_aside_weight += cell.weight;
        totals.set_aside_square +=
            cell.weight * std::pow(ratio(cell.actual - cell.predicted, facts.deviation), 2);
        return;
      }
      totals.energy += cell.energy();
      if (std::abs(cell.score) >= FitTuning::suspicion &&
          std::abs(cell.residual) >= FitTuning::least_peak)
        totals.high_energy += cell.energy();
      totals.distance_at_mode[cell.actual == facts.mode] += std::abs(cell.predicted - facts.mode);
      ++totals.cells_at_mode[cell.actual == facts.mode];
    });
    static_assert(sizeof(Totals) % sizeof(double) == 0);
    data_->team().sum(totals_[0].histogram.counts.data(),
                      std::ssize(totals_) * Index{sizeof(Totals) / sizeof(double)});
    for (Index m = 0; m < std::ssize(totals_); ++m) {
      Totals& totals = totals_[m];
      const TargetFacts& facts = data_->targets()[m];
      const double least = set_aside_->empty() ? FitTuning::suspicion
                                               : FitTuning::conviction(totals.cells_at_mode[0] + 1);
      const double odds = set_aside_->empty() ? 1 : FitTuning::conviction_odds;
      // Where most values are alike the others are the signal, however rare. And a handful of rows
      // cannot outvote one.
      const bool can_tell = facts.mode_share < 0.5 && data_->rows() >= FitTuning::blocks;
      totals.threshold = can_tell ? totals.histogram.threshold(least, odds) : huge;
      totals.stuck = set_aside_->empty() && has_stuck_value(facts, totals);
      totals.frozen =
          frozen_[m].judge(facts, residuals_->noise(m), totals.set_aside_weight > 0, data_->team());
      findings_.set_aside_square.push_back(ratio(totals.set_aside_square, totals.weight));
      findings_.set_aside_share.push_back(ratio(totals.set_aside_weight, totals.weight));
    }
  }

  /// Failed runs, or a sensor that drops out: one value recurs among values that never do, and the
  /// model expects it hardly more where it occurs than elsewhere. So many would hide each other.
  static bool has_stuck_value(const TargetFacts& facts, const Totals& totals) {
    const auto distance = [&](int at) {
      return ratio(totals.distance_at_mode[at], totals.cells_at_mode[at]);
    };
    return totals.cells_at_mode[1] >= 3 && facts.mode_share >= 0.05 && facts.mode_share < 0.5 &&
           facts.unique_share >= 0.8 * (1 - facts.mode_share) && distance(1) > 0.7 * distance(0);
  }

  void judge_target(Index target, const std::vector<Residual>& witnesses) {
    const Totals& totals = totals_[target];
    Neighbours neighbours(*data_, target);
    Confirmation confirmation(*data_, residuals_->output(target), neighbours,
                              totals.energy / totals.weight);
    std::vector<Residual> suspects = confirmation.unconfirmed(witnesses, *summits_);
    findings_.summits.insert(findings_.summits.end(), confirmation.summits.begin(),
                             confirmation.summits.end());
    findings_.edges.insert(findings_.edges.end(), confirmation.edges.begin(),
                           confirmation.edges.end());
    std::erase_if(suspects, [&](const Residual& cell) {
      return std::abs(cell.score) < totals.threshold && !is_stuck(cell);
    });
    acquit_the_uncertain(neighbours, suspects);

    double energy = 0;
    for (const Residual& cell : suspects) energy += cell.set_aside ? 0 : cell.energy();
    const double share =
        set_aside_->empty() ? FitTuning::bending_share : FitTuning::known_bending_share;
    // A glitch can make the other rows' errors exceed the target's whole variance, and hide in
    // them.
    const double total = std::min(totals.energy, totals.weight);
    const bool bend = totals.stuck > 0 || data_->team().sum(energy) > share * total;
    findings_.call_for_refit |= bend;
    for (const Residual& cell : suspects) {
      if (bend || cell.set_aside) findings_.glitches.push_back(number_of(cell));
    }
  }

  /// Glitches strike alike where the model is sure and where it is not. Suspects that are mostly of
  /// the second kind are the model's own errors: a corner, a step, a row without neighbours.
  void acquit_the_uncertain(const Neighbours& neighbours, std::vector<Residual>& suspects) const {
    const Matrix points = positions(*data_, suspects);
    double counts[2] = {};
    for (Index p = 0; p < points.rows(); ++p) {
      Residual& cell = suspects[p];
      cell.uncertain |=
          std::abs(cell.score) < FitTuning::overwhelming &&
          (neighbours.are_sparse() || std::abs(cell.residual) < FitTuning::slight_residual);
      // So many suspects are no edge of anything.
      cell.uncertain |=
          points.rows() <= 500 && neighbours.come_near(panel(points)[p], cell.actual,
                                                       std::abs(cell.actual - cell.predicted) / 3);
      ++counts[cell.uncertain];
    }
    data_->team().sum(counts, 2);
    // A slight error of that kind is the model's own even among real glitches.
    const bool mostly = counts[1] >= 2 * counts[0];
    std::erase_if(suspects, [&](const Residual& cell) {
      return cell.uncertain && (mostly || std::abs(cell.residual) < FitTuning::slight_residual) &&
             std::abs(cell.actual - cell.predicted) < FitTuning::slip_ranges * neighbours.range();
    });
  }

  /// Gives every process the whole list. Cells that were set aside in error call for a refit too.
  void share_glitches() {
    std::vector<double> mine;
    for (const auto [row, target] : findings_.glitches)
      mine.insert(mine.end(), {static_cast<double>(row), static_cast<double>(target)});
    const std::vector<double> all = data_->team().gather(mine);
    std::vector<SetAside>& cells = findings_.glitches;
    cells.clear();
    for (std::size_t k = 0; k < all.size(); k += 2)
      cells.push_back({static_cast<Index>(all[k]), static_cast<Index>(all[k + 1])});
    std::sort(cells.begin(), cells.end());
    const auto acquitted =
        std::count_if(set_aside_->begin(), set_aside_->end(), [&](const SetAside& cell) {
          return !std::binary_search(cells.begin(), cells.end(), cell);
        });
    findings_.call_for_refit |= 10 * acquitted > std::ssize(*set_aside_);
  }

  const FitData* data_;
  const Residuals* residuals_;
  const std::vector<SetAside>* set_aside_;
  const std::vector<Summit>* summits_;
  std::vector<Totals> totals_;
  std::vector<FrozenRuns> frozen_;
  Findings findings_;
};

}  // namespace accrete::detail
