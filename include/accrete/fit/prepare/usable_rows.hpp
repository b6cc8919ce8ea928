#pragma once

// Which rows a fit can learn from.

#include <array>
#include <utility>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/data/subsets.hpp"
#include "accrete/fit/prepare/options.hpp"

namespace accrete::detail {

/// Which of this process's rows have a target, an input and a weight. Throws for values that
/// cannot be meant.
inline std::vector<bool> find_usable_rows(const RowSource& raw, const Encoding& columns,
                                          const FitOptions& options) {
  std::vector<bool> usable(raw.rows());
  const Index weight = raw.outputs();
  std::vector<Index> categories = first_indices(raw.inputs());
  std::erase_if(categories, [&](Index i) { return !columns.inputs[i].is_category(); });
  for_each_block(raw, [&](Index first, Panel<double> block) {
    std::array<Index, block_rows> absent_targets{};
    std::array<Index, block_rows> absent_inputs{};
    find_non_finite<double>(block, [&](Index f, Index p) {
      require(f != weight, "the weight of row ", first + p, " is not finite");
      if (!is_nan(block(f, p))) {
        fail(f < weight ? "target '" : "input '",
             f < weight ? columns.targets[f].name : columns.inputs[f - weight - 1].name,
             "' is infinite at row ", first + p, ": correct it, or mark it missing with NaN");
      }
      ++(f < weight ? absent_targets : absent_inputs)[p];
    });
    for (Index p = 0; p < block.cols; ++p) {
      const Index row = first + p;
      require(block(weight, p) >= 0, "the weight of row ", row, " is negative");
      usable[row] = block(weight, p) > 0 && absent_targets[p] < raw.outputs() &&
                    absent_inputs[p] < raw.inputs();
      if (!usable[row]) continue;
      require(options.groups.empty() || is_finite(options.groups[row]), "row ", row,
              " has no group");
      require(options.order.empty() || is_finite(options.order[row]), "row ", row,
              " has no place in the order");
      for (const Index i : categories) {
        const double code = block(weight + 1 + i, p);
        const InputColumn& column = columns.inputs[i];
        if (is_nan(code) || is_index(code, column.levels.size())) continue;
        fail("input '", column.name, "' is ", code, " at row ", row,
             ", which is not the index of one of its ", column.levels.size(), " levels");
      }
    }
  });
  return usable;
}

/// The rows for which `keep` holds. If that is all of them, it needs no list.
inline Rows rows_where(const Rows& parent, FunctionRef<bool(Index)> keep) {
  Index count = 0;
  for (Index row = 0; row < parent->rows(); ++row) count += keep(row);
  if (!parent->team().any(count < parent->rows())) return parent;
  // Half the size of a list of indices, which matters at ten million rows
  require(std::in_range<std::uint32_t>(parent->rows()),
          "fit takes at most 4e9 rows in one process");
  std::vector<std::uint32_t> list;
  list.reserve(count);
  for (Index row = 0; row < parent->rows(); ++row) {
    if (keep(row)) list.push_back(static_cast<std::uint32_t>(row));
  }
  return pick_rows(parent, count,
                   [rows = std::move(list)](Index i) { return static_cast<Index>(rows[i]); });
}

}  // namespace accrete::detail
