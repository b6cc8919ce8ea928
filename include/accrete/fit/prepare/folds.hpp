#pragma once

// Which rows are held out together.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "accrete/fit/prepare/observations.hpp"

namespace accrete::detail {

/// Deals rows into blocks for validation. A group stays whole, and without groups so does an
/// observation. With a time order, block 0 is the latest, and a block is only ever predicted from
/// earlier ones.
class Folds {
 public:
  /// Makes up to `wanted` blocks, none of them empty, of the rows that are `usable`. With 0 it
  /// chooses their number.
  Folds(const Team& team, const std::vector<bool>& usable, const Observations& observations,
        const FitOptions& options, Index wanted)
      : team_(team),
        in_time_(team_.any(!options.order.empty())),
        grouped_(team_.any(!options.groups.empty())),
        blocks_(usable.size(), unused) {
    team_.together([&] {
      require(usable.empty() ||
                  (in_time_ != options.order.empty() && grouped_ != options.groups.empty()),
              "groups and order must be given on every rank that has rows, or on none");
    });
    if (in_time_ || grouped_) {
      deal_keys(usable, options, wanted);
      return;
    }
    choose_count(observations.count(), wanted);
    Index row = 0;
    observations.for_each([&](Index item) {
      while (!usable[row]) ++row;
      blocks_[row++] = deal(item, options.seed);
    });
  }

  /// The blocks that can be held out: in time order, the earliest has nothing to learn from.
  Index count() const { return count_ - in_time_; }
  bool in_time() const { return in_time_; }
  bool grouped() const { return grouped_; }

  Index block(Index row) const { return blocks_[row]; }
  bool holds_out(Index fold, Index row) const { return block(row) == fold; }
  bool trains_on(Index fold, Index row) const { return trains_on_block(fold, block(row)); }
  bool trains_on_block(Index fold, Index block) const {
    return block != unused && (in_time_ ? block > fold : block != fold);
  }

 private:
  static constexpr std::uint8_t unused = 255;

  void choose_count(Index items, Index wanted) {
    require(items >= 2, grouped_ ? "validation needs at least two groups"
                        : in_time_
                            ? "validation needs at least two distinct times"
                            : "all the rows are alike, and fit needs at least two distinct rows");
    const Index usual = items <= 2 * FitTuning::blocks ? items : FitTuning::blocks;
    count_ = std::min(wanted > 0 ? wanted : usual, items);
    deck_ = first_indices(count_);
  }

  /// Each run of `count_` items is dealt out in a fresh order: even blocks, however rows are
  /// sorted.
  std::uint8_t deal(Index item, std::uint64_t seed) {
    if (item / count_ != shuffled_for_) {
      shuffled_for_ = item / count_;
      Random random(derive_seed(seed, shuffled_for_));
      std::iota(deck_.begin(), deck_.end(), Index{0});
      for (Index k = 1; k < count_; ++k) std::swap(deck_[k], deck_[random.below(k + 1)]);
    }
    return static_cast<std::uint8_t>(deck_[item % count_]);
  }

  /// By group or by time.
  void deal_keys(const std::vector<bool>& usable, const FitOptions& options, Index wanted) {
    std::vector<double> keys;
    for (Index row = 0; row < std::ssize(usable); ++row) {
      if (usable[row]) keys.push_back(grouped_ ? options.groups[row] : options.order[row]);
    }
    if (in_time_ && grouped_) in_time_ = replace_groups_by_times(keys, usable, options);
    if (in_time_ && wanted == 0) wanted = FitTuning::blocks_in_time;
    const std::vector<double> marks =
        in_time_ ? time_marks(keys, wanted) : sorted_distinct(team_.gather(sorted_distinct(keys)));
    choose_count(std::ssize(marks), wanted);
    auto key = keys.begin();
    for (Index row = 0; row < std::ssize(usable); ++row) {
      if (!usable[row]) continue;
      const Index item = rank_in(marks, *key++);
      blocks_[row] =
          in_time_ ? static_cast<std::uint8_t>(count_ - 1 - item) : deal(item, options.seed);
    }
  }

  /// The last time of each block.
  std::vector<double> time_marks(const std::vector<double>& times, Index wanted) const {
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
      marks.push_back(sample[ceil_div(b * std::ssize(sample), wanted) - 1]);
    // Even if most rows share the last time, they are a block of their own.
    if (!marks.empty() && sample.front() < sample.back() && marks.front() == sample.back())
      marks.push_back(sample[rank_in(sample, sample.back()) - 1]);
    return sorted_distinct(marks);
  }

  /// A group's time is that of its latest row. If all end together, time does not order them, and
  /// this returns false.
  bool replace_groups_by_times(std::vector<double>& keys, const std::vector<bool>& usable,
                               const FitOptions& options) const {
    const std::vector<double> groups = sorted_distinct(team_.gather(sorted_distinct(keys)));
    std::vector<double> latest(groups.size(), -huge);
    for (Index row = 0; row < std::ssize(usable); ++row) {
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
  std::vector<std::uint8_t> blocks_;
  std::vector<Index> deck_;
  Index shuffled_for_ = -1;
};

}  // namespace accrete::detail
