#pragma once

// Finds rows that are exact copies of each other.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "accrete/data/dataset.hpp"

namespace accrete {
namespace detail {

/// Gives a hash of the inputs and targets of each of this process's rows in turn.
inline void hash_rows(const RowSource& rows, FunctionRef<void(std::uint64_t)> visit) {
  for_each_block(rows, [&](Index, Panel<double> block) {
    std::array<std::uint64_t, block_rows> hashes{};
    for (Index f = 0; f < rows.value_fields(); ++f) {
      if (f == rows.outputs()) continue;
      for (Index p = 0; p < block.cols; ++p)
        hashes[p] = Random(hashes[p] ^ std::bit_cast<std::uint64_t>(block(f, p))).bits();
    }
    for (Index p = 0; p < block.cols; ++p) visit(hashes[p]);
  });
}

inline std::vector<std::uint64_t> sorted_hashes(const RowSource& rows) {
  std::vector<std::uint64_t> hashes;
  hashes.reserve(rows.rows());
  hash_rows(rows, [&](std::uint64_t hash) { hashes.push_back(hash); });
  std::sort(hashes.begin(), hashes.end());
  return hashes;
}

/// The share of the rows that no other repeats. It is also the chance that a new row is unlike all
/// of them (Good 1953).
inline double share_alone(const std::vector<std::uint64_t>& sorted) {
  double alone = 0;
  for (std::size_t k = 0; k < sorted.size(); ++k)
    alone += (k == 0 || sorted[k - 1] != sorted[k]) &&
             (k + 1 == sorted.size() || sorted[k + 1] != sorted[k]);
  return ratio(alone, static_cast<double>(sorted.size()));
}

}  // namespace detail

/// Throws if more of the test rows are training rows than chance explains: errors and intervals
/// from them would be far too good. Data whose rows often recur by nature may share as many.
template <Real Scalar>
void require_unseen(const Dataset<Scalar>& test, const Dataset<Scalar>& train) {
  const std::vector<std::uint64_t> known = detail::sorted_hashes(*train.source());
  double seen = 0;
  detail::hash_rows(*test.source(), [&](std::uint64_t hash) {
    seen += std::binary_search(known.begin(), known.end(), hash);
  });
  const auto rows = static_cast<double>(test.rows());
  const double expected = rows * (1 - detail::share_alone(known));
  // One row in twenty costs a 90% interval less than 5 points.
  detail::require(seen <= expected + 3 * std::sqrt(expected) + std::max(rows / 20, 1.0), seen,
                  " of the ", test.rows(),
                  " test rows are training rows too. Test on rows that the network has not seen");
}

}  // namespace accrete
