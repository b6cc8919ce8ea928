#pragma once

// Inputs at which a teacher is asked, so that a pupil can learn it wherever it may be used.

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/fit/prepare/statistics.hpp"

namespace accrete::detail {

/// A value of one input, distributed much as the data are, but between them and out to the ends of
/// the trusted range. `share` is from 0 to 1.
inline double from_marginal(const InputColumn& column, const std::vector<double>& sorted,
                            double share) {
  const double position = share * static_cast<double>(sorted.size() + 1);
  const auto above = static_cast<std::size_t>(position);
  const double low = above > 0 ? sorted[above - 1] : std::min(column.low, sorted.front());
  const double high = above < sorted.size() ? sorted[above] : std::max(column.high, sorted.back());
  return std::lerp(low, high, position - std::floor(position));
}

/// `count` raw rows, a column each, of which the first are the `runs` themselves. The others are in
/// turn: twice, anywhere in the box; on the line through two runs; a run with some inputs of
/// another. The last two stay near the data where inputs depend on each other.
inline Buffer<double> made_up_rows(const Encoding& encoding, Panel<const double> runs, Index count,
                                   Random& random) {
  std::vector<std::vector<double>> marginals;
  for (Index i = 0; i < runs.rows; ++i)
    marginals.push_back(sorted_distinct(sorted_values(runs.row(i))));
  Buffer<double> made(runs.rows, count);
  copy(runs, made.view());
  for (Index p = runs.cols; p < count; ++p) {
    const Index a = random.below(runs.cols);
    const Index b = random.below(runs.cols);
    const double along = 0.7 * random.uniform() - 0.2;
    for (Index i = 0; i < runs.rows; ++i) {
      const InputColumn& column = encoding.inputs[i];
      const bool is_number = !column.is_category() && !is_nan(runs(i, a) + runs(i, b));
      double& x = made.view()(i, p);
      if (is_number && p % 4 < 2) {
        x = from_marginal(column, marginals[i], random.uniform());
      } else if (is_number && p % 4 == 2) {
        x = std::clamp(std::lerp(runs(i, a), runs(i, b), along), std::min(column.low, runs(i, a)),
                       std::max(column.high, runs(i, a)));
      } else {
        x = runs(i, random.below(3) == 0 ? b : a);
      }
    }
  }
  return made;
}

}  // namespace accrete::detail
