#pragma once

#include <vector>

#include "accrete/core/list.hpp"
#include "accrete/fit/prepare/options.hpp"

namespace accrete::detail {

/// Which of this process's rows can be trained on: those with all their targets, some input and
/// more than the least weight. Throws for values that cannot be meant.
ACCRETE_LAZY List<bool> find_usable_rows(const RowSource& raw, const FitOptions& options,
                                         double least_weight) {
  auto usable = List<bool>::of(raw.rows(), true);
  const Index weight = raw.outputs();
  for_each_block(raw, [&](Index first, Panel<double> block) {
    std::array<Index, block_rows> absent{};
    find_non_finite<double>(block, [&](Index f, Index p) {
      require(f != weight, "the weight of row ", first + p, " is not finite");
      if (!is_nan(block(f, p))) {
        fail(f < weight ? "target '" : "input '",
             f < weight ? column_name(options.target_names, f, 'y')
                        : column_name(options.names, f - weight - 1, 'x'),
             "' is infinite at row ", first + p, ": correct it, or mark it missing with NaN");
      }
      if (f < weight || ++absent[static_cast<std::size_t>(p)] == raw.inputs())
        usable[first + p] = false;
    });
    for (Index p = 0; p < block.cols; ++p) {
      const Index row = first + p;
      require(block(weight, p) >= 0, "the weight of row ", row, " is negative");
      if (block(weight, p) <= least_weight) usable[row] = false;
      if (!usable[row]) continue;
      require(options.groups.empty() || is_finite(options.groups[row]), "row ", row,
              " has no group");
      require(options.order.empty() || is_finite(options.order[row]), "row ", row,
              " has no place in the order");
      for (const Category& category : options.categories) {
        const double code = block(weight + 1 + category.input, p);
        if (is_nan(code) || is_index(code, category.levels.size())) continue;
        fail("input '", column_name(options.names, category.input, 'x'), "' is ", code, " at row ",
             row, ", which is not the index of one of its ", category.levels.size(), " levels");
      }
    }
  });
  return usable;
}

/// Over the whole team, and leaving out those that are not finite.
ACCRETE_LAZY double largest_weight(const RowSource& raw) {
  double largest = 0;
  for_each_block(raw, [&](Index, Panel<double> block) {
    const double own = *std::max_element(block[raw.outputs()], block[raw.outputs()] + block.cols);
    if (is_finite(own)) largest = std::max(largest, own);
  });
  const std::vector<double> all = raw.team().gather({largest});
  return *std::max_element(all.begin(), all.end());
}

/// The rows for which `keep` holds; all of them without a list.
ACCRETE_LAZY Rows rows_where(const Rows& parent, FunctionRef<bool(Index)> keep) {
  Index count = 0;
  for (Index row = 0; row < parent->rows(); ++row) count += keep(row);
  if (!parent->team().any(count < parent->rows())) return parent;
  // Half the size of a list of indices, which matters at ten million rows
  require(parent->rows() <= std::numeric_limits<std::uint32_t>::max(),
          "fit takes at most 4e9 rows in one process");
  List<std::uint32_t> list(count);
  for (Index row = 0; row < parent->rows(); ++row) {
    if (keep(row)) list.add(static_cast<std::uint32_t>(row));
  }
  return pick_rows(parent, count, [rows = std::move(list)](Index i) { return Index{rows[i]}; });
}

}  // namespace accrete::detail
