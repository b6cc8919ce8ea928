#pragma once

// Every cell of the data against a fitted model, in units of what its residual should be.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/fit/choices.hpp"

namespace accrete::detail {

/// One target of one of this process's rows.
struct Residual {
  Index row = 0;
  Index target = 0;
  double actual = 0;
  double predicted = 0;  ///< like `actual`, in the user's units
  double residual = 0;   ///< in the networks' units
  double score = 0;      ///< in robust deviations
  double weight = 0;
  /// The model knows less about this row than about most, and that could explain its residual.
  bool uncertain = false;
  /// The model was fitted without it.
  bool set_aside = false;

  double energy() const { return weight * residual * residual; }
};

/// Where a row was held out, that prediction counts. The others are so many that a network does
/// little better for having seen one.
class Residuals {
 public:
  Residuals(const FitData& data, const ModelParts& parts, const Choices& choices)
      : data_(&data), parts_(&parts), choices_(&choices) {
    Index place = 0;
    for (Index fold = 0; fold < choices.folds(); ++fold) {
      for (const double number : data.held_out_numbers(fold))
        held_out_.emplace_back(static_cast<Index>(number) - data.given()->first_row(), place++);
    }
    std::sort(held_out_.begin(), held_out_.end());
    for (const Output* output : parts.outputs())
      yardsticks_.push_back(
          Yardstick::of(output->interval, choices.by_target()[output->target].cases()));
  }

  const Output& output(Index target) const { return *parts_->outputs()[target]; }

  /// The robust deviation of a target's held-out residuals, in the networks' units.
  double noise(Index target) const { return yardsticks_[target].noise; }

  /// All the usable cells that are not missing, those that were set aside too.
  void for_each(FunctionRef<void(const Residual&)> visit) const {
    for (const Committee& committee : parts_->committees) {
      auto next = held_out_.begin();
      const auto look = [&](Index row, Index m, HeldOutCase cell) {
        if (cell.weight == 0 || !data_->is_usable(row)) return;
        const Output& output = committee.outputs[m];
        while (next != held_out_.end() && next->first < row) ++next;
        const Cases& cases = choices_->by_target()[output.target].cases();
        if (next != held_out_.end() && next->first == row && next->second < std::ssize(cases)) {
          cell.residual += cell.uncertainty.value - cases[next->second].uncertainty.value;
          cell.uncertainty = cases[next->second].uncertainty;
        }
        visit(judge(row, output, cell));
      };
      for_each_case(committee, parts_->encoding, *data_->given(), look);
    }
  }

 private:
  /// What is usual for one target's held-out rows.
  struct Yardstick {
    double bias = 0;
    double noise = 0;
    double weight = 0;
    double deviation = 0;
    double uncertain_from = 0;

    static Yardstick of(const IntervalRule& rule, const Cases& cases) {
      const RobustSpread spread =
          RobustSpread::of(collect(cases, [](const auto& c) { return c.residual; }));
      const auto score = [&](const auto& c) {
        return (c.residual - spread.centre) / rule.deviation(c.uncertainty);
      };
      std::vector<double> ignorance =
          collect(cases, [&](const auto& c) { return rule.ignorance(c.uncertainty); });
      std::sort(ignorance.begin(), ignorance.end());
      return {spread.centre, spread.deviation,
              weighted_mean(cases, [](const auto& c) { return c.weight; }),
              RobustSpread::of(collect(cases, score)).deviation,
              ignorance.empty() ? 0 : quantile(ignorance, 1 - FitTuning::uncertain_share)};
    }
  };

  Residual judge(Index row, const Output& output, const HeldOutCase& cell) const {
    const Yardstick& usual = yardsticks_[output.target];
    // That the members disagree about a row excuses it only so far: they may, because it is wrong.
    const double ignorance = output.interval.ignorance(cell.uncertainty);
    const double variance = std::pow(output.interval.deviation({cell.uncertainty.value}), 2) +
                            std::min(ignorance, usual.uncertain_from);
    const double unit = std::max(usual.deviation * std::sqrt(variance), least_unit);
    // A small weight may say that the row is rough, so it allows a larger residual.
    const double weight = data_->weights().importance(cell.weight, cell.actual);
    const double precision = std::min(1.0, ratio(weight, usual.weight));
    return {.row = row,
            .target = output.target,
            .actual = cell.actual,
            .predicted = output.value(cell.uncertainty.value),
            .residual = cell.residual - usual.bias,
            .score = (cell.residual - usual.bias) * std::sqrt(precision) / unit,
            .weight = weight,
            .uncertain = ignorance > usual.uncertain_from &&
                         std::abs(cell.residual) <
                             FitTuning::overwhelming * output.interval.deviation(cell.uncertainty)};
  }

  /// Of a target's deviation. Less is rounding, in the file or in the fit, and no glitch.
  static constexpr double least_unit = 1e-5;

  const FitData* data_;
  const ModelParts* parts_;
  const Choices* choices_;
  /// This process's numbers of the held-out rows, rising, each with its place among the cases.
  std::vector<std::pair<Index, Index>> held_out_;
  std::vector<Yardstick> yardsticks_;
};

}  // namespace accrete::detail
