#pragma once

// Lists of indices: counted up, or ordered by value.

#include <algorithm>
#include <numeric>
#include <vector>

#include "accrete/core/types.hpp"

namespace accrete::detail {

inline std::vector<Index> first_indices(Index count) {
  std::vector<Index> indices(static_cast<std::size_t>(count));
  std::iota(indices.begin(), indices.end(), Index{0});
  return indices;
}

/// The indices of the `most` largest values, largest first, and of equal ones the earlier.
inline std::vector<Index> largest(const std::vector<double>& values, Index most) {
  std::vector<Index> order = first_indices(std::ssize(values));
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return values[a] > values[b]; });
  order.resize(std::min(most, std::ssize(order)));
  return order;
}

}  // namespace accrete::detail
