#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "accrete/core/types.hpp"

namespace accrete {

ACCRETE_OUTLINE inline std::vector<Index> first_indices(Index count) {
  std::vector<Index> indices(static_cast<std::size_t>(count));
  std::iota(indices.begin(), indices.end(), Index{0});
  return indices;
}

namespace detail {

/// The indices of the `most` largest values, largest first, and of equal ones the earlier.
ACCRETE_LAZY std::vector<Index> largest(const std::vector<double>& values, Index most) {
  std::vector<Index> order = first_indices(std::ssize(values));
  const double* v = values.data();
  std::sort(order.data(), order.data() + order.size(),
            [&](Index a, Index b) { return v[a] != v[b] ? v[a] > v[b] : a < b; });
  return {order.data(), order.data() + std::min(most, std::ssize(order))};
}

}  // namespace detail
}  // namespace accrete
