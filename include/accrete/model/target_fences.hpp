#pragma once

#include <vector>

#include "accrete/core/list.hpp"
#include "accrete/fit/prepare/learn_encoding.hpp"

namespace accrete::detail {

/// Beyond these a target is taken for a slip of the hand: one such value would outweigh all the
/// others in a sum of squares. A long tail is no slip, so there are fences only around values that
/// have none, and only on a side where a wide gap separates them from the rest.
struct Fences {
  double low = -huge;
  double high = huge;

  ACCRETE_LAZY explicit Fences(const std::vector<double>& sorted) {
    if (sorted.size() < 20) return;
    const std::size_t trimmed = std::max<std::size_t>(2, sorted.size() / 200);
    const double least = sorted[trimmed];
    const double most = sorted[sorted.size() - 1 - trimmed];
    const double width = most - least;
    if (width == 0 || width > 3 * (quantile(sorted, 0.9) - quantile(sorted, 0.1))) return;
    if (rank_in(sorted, least - 3 * width) == rank_in(sorted, least - width))
      low = least - 3 * width;
    if (rank_in(sorted, most + 3 * width) == rank_in(sorted, most + width)) high = most + 3 * width;
  }
};

/// Marks the rows with a target beyond its fences as not usable. Returns the team's count of them.
ACCRETE_LAZY Index drop_wild_targets(const RowSource& raw, const RowSource& sample,
                                     List<bool>& usable) {
  const Buffer<double> fields = read_all<double>(sample);
  List<Fences> fences(raw.outputs());
  for (Index m = 0; m < raw.outputs(); ++m) fences.add(sorted_field(fields, m));
  double dropped = 0;
  for_each_block(raw, [&](Index first, Panel<double> block) {
    for (Index m = 0; m < raw.outputs(); ++m) {
      const auto [low, high] = fences[m];
      for (Index p = 0; p < block.cols; ++p) {
        bool& row = usable[first + p];
        if (!row || (block(m, p) >= low && block(m, p) <= high)) continue;
        row = false;
        ++dropped;
      }
    }
  });
  return static_cast<Index>(raw.team().sum(dropped));
}

}  // namespace accrete::detail
