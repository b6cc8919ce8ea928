#pragma once

// Chooses the minimum that `Automatic` goes on from, and the way to leave it.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "accrete/train/trainer.hpp"
#include "accrete/trainers/detail/escapes.hpp"

namespace accrete::detail {

inline bool beats_record(double cost, double record) {
  return cost < (1 - automatic_tuning.tolerance) * record;
}

/// The cost below which a minimum is nearly as good as the record.
inline double acceptable_cost(double record) {
  return record == huge ? huge : automatic_tuning.hopping.acceptance * record;
}

/// Whether to hop from a new minimum in place of the `base`: it is a record, or good and different.
inline bool becomes_base(double cost, double base, double record) {
  const bool elsewhere = std::abs(cost - base) > automatic_tuning.tolerance * cost;
  return beats_record(cost, record) || (elsewhere && cost < acceptable_cost(record));
}

/// Softening would undo a close fit. But one that rests on few values is soon won back, and it is
/// large weights that hold it in its minimum.
inline bool should_soften(double record, bool few_values, Random& random) {
  if (is_close_fit(record)) return few_values;
  return random.uniform() < automatic_tuning.hopping.soften_chance;
}

/// How many units to replace after the first: more as failures mount, but none in a close fit.
inline Index further_replacements(double record, Index failures, Index units, Random& random) {
  if (is_close_fit(record)) return 0;
  if (random.uniform() < automatic_tuning.hopping.single_chance) return 0;
  return random.below(std::min(failures, units) + 1);
}

/// Each new start is a change to the base, a recent minimum that was nearly the best.
class BasinHopping {
 public:
  BasinHopping(const Problem& problem, std::uint64_t seed)
      : random_(seed), few_values_(problem.has_few_values()) {}

  /// The cost of the best minimum so far; `huge` before the first.
  double record() const { return record_; }
  /// The minima in a row that have not beaten the record.
  Index failures() const { return failures_; }

  void arrive(const Point& minimum) {
    if (becomes_base(minimum.cost, base_.cost, record_)) {
      base_ = minimum;
      next_unit_ = 0;
    }
    failures_ = beats_record(minimum.cost, record_) ? 0 : failures_ + 1;
    record_ = std::min(record_, minimum.cost);
  }

  /// The next start, or nothing if no unit may change. `sample` has some of the problem's rows.
  Vector leave(const Problem& sample) {
    const std::vector<Index> units = units_by_usefulness(sample, base_.weights);
    const Index count = std::ssize(units);
    if (count == 0) return {};
    if (should_soften(record_, few_values_, random_))
      return soften_units(sample, base_.weights, random_);
    Vector weights = replace_unit(sample, base_.weights, units[next_unit_ % count], random_);
    ++next_unit_;
    for (Index more = further_replacements(record_, failures_, count, random_); more > 0; --more)
      weights = replace_unit(sample, weights, units[random_.below(count)], random_);
    return weights;
  }

 private:
  Random random_;
  bool few_values_;
  Point base_;
  double record_ = huge;
  Index failures_ = 0;
  Index next_unit_ = 0;  ///< hops from one base take its units in turn, the least useful first
};

}  // namespace accrete::detail
