#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/core/list.hpp"
#include "accrete/fit/prepare/options.hpp"

namespace accrete::detail {

ACCRETE_LAZY std::vector<double> sorted_distinct(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return {values.data(), std::unique(values.data(), values.data() + values.size())};
}

inline std::size_t rank_in(const std::vector<double>& sorted, double value) {
  return static_cast<std::size_t>(std::lower_bound(sorted.begin(), sorted.end(), value) -
                                  sorted.begin());
}

/// Deals rows into blocks for validation. A group stays whole. With a time order, block 0 is the
/// latest, and a block is only ever predicted from earlier ones.
class Folds {
 public:
  /// Makes up to `wanted` blocks, none of them empty, of the rows that are `usable`.
  ACCRETE_LAZY Folds(const RowSource& raw, const List<bool>& usable, const FitOptions& options,
                     Index wanted)
      : team_(raw.team()),
        in_time_(team_.any(!options.order.empty())),
        grouped_(team_.any(!options.groups.empty())),
        blocks_(List<std::uint8_t>::of(raw.rows(), unused)) {
    team_.together([&] {
      require(raw.rows() == 0 ||
                  (in_time_ != options.order.empty() && grouped_ != options.groups.empty()),
              "groups and order must be given on every rank that has rows, or on none");
    });
    std::vector<double> keys;
    const bool keyed = in_time_ || grouped_;
    for (Index row = 0; row < raw.rows() && keyed; ++row) {
      if (usable[row]) keys.push_back(grouped_ ? options.groups[row] : options.order[row]);
    }
    if (in_time_ && grouped_) in_time_ = replace_groups_by_times(keys, usable, options);
    const std::vector<double> marks =
        in_time_ ? time_marks(keys, wanted) : sorted_distinct(team_.gather(sorted_distinct(keys)));
    const Team::Place place = team_.place(std::accumulate(usable.begin(), usable.end(), Index{0}));
    const Index items = keyed ? std::ssize(marks) : place.total;
    require(items >= 2, grouped_ ? "validation needs at least two groups"
                                 : "validation needs at least two distinct times or rows");
    count_ = std::min(wanted, items);

    // Each run of `count_` items is dealt out in a fresh order: even blocks, however rows are
    // sorted.
    std::vector<Index> deck = first_indices(count_);
    Index shuffled_for = -1;
    const auto deal = [&](Index item) {
      if (std::exchange(shuffled_for, item / count_) != item / count_) {
        Random random(derive_seed(options.seed, shuffled_for));
        std::iota(deck.begin(), deck.end(), Index{0});
        for (Index k = 1; k < count_; ++k)
          std::swap(deck.data()[k], deck.data()[random.below(k + 1)]);
      }
      return deck.data()[item % count_];
    };
    Index seen = 0;
    for (Index row = 0; row < usable.size(); ++row) {
      if (!usable[row]) continue;
      const Index item =
          keyed ? static_cast<Index>(rank_in(marks, keys[static_cast<std::size_t>(seen)]))
                : place.before + seen;
      blocks_[row] = static_cast<std::uint8_t>(in_time_ ? count_ - 1 - item : deal(item));
      ++seen;
    }
  }

  /// The blocks that can be held out: in time order, the earliest has nothing to learn from.
  Index count() const { return count_ - in_time_; }
  bool in_time() const { return in_time_; }
  bool grouped() const { return grouped_; }

  bool holds_out(Index fold, Index row) const { return block(row) == fold; }
  bool trains_on(Index fold, Index row) const {
    return block(row) != unused && (in_time_ ? block(row) > fold : block(row) != fold);
  }

 private:
  static constexpr std::uint8_t unused = 255;

  Index block(Index row) const { return blocks_[row]; }

  /// The last time of each block.
  ACCRETE_LAZY std::vector<double> time_marks(const std::vector<double>& times,
                                              Index wanted) const {
    const auto stride =
        static_cast<std::size_t>(team_.place(std::ssize(times)).total / 100'000 + 1);
    std::vector<double> sample;
    for (std::size_t i = 0; i < times.size(); i += stride) sample.push_back(times[i]);
    if (!times.empty() && stride > 1)
      sample.push_back(*std::max_element(times.begin(), times.end()));
    sample = team_.gather(sample);
    std::sort(sample.begin(), sample.end());
    std::vector<double> marks;
    for (Index b = 1; b <= wanted && !sample.empty(); ++b)
      marks.push_back(sample.data()[ceil_div(b * std::ssize(sample), wanted) - 1]);
    // Even if most rows share the last time, they are a block of their own.
    if (!marks.empty() && sample.front() < sample.back() && marks.front() == sample.back())
      marks.push_back(sample[rank_in(sample, sample.back()) - 1]);
    return sorted_distinct(marks);
  }

  /// A group's time is that of its latest row. If all end together, time does not order them, and
  /// this returns false.
  ACCRETE_LAZY bool replace_groups_by_times(std::vector<double>& keys, const List<bool>& usable,
                                            const FitOptions& options) const {
    const std::vector<double> groups = sorted_distinct(team_.gather(sorted_distinct(keys)));
    std::vector<double> latest(groups.size(), -huge);
    for (Index row = 0; row < usable.size(); ++row) {
      if (!usable[row]) continue;
      double& time = latest[rank_in(groups, options.groups[row])];
      time = std::max(time, options.order[row]);
    }
    const std::vector<double> everyones = team_.gather(latest);
    for (std::size_t i = 0; i < everyones.size(); ++i)
      latest[i % groups.size()] = std::max(latest[i % groups.size()], everyones[i]);
    if (sorted_distinct(latest).size() < 2) return false;
    for (double& key : keys) key = latest[rank_in(groups, key)];
    return true;
  }

  Team team_;
  bool in_time_;
  bool grouped_;
  Index count_ = 0;
  List<std::uint8_t> blocks_;
};

}  // namespace accrete::detail
