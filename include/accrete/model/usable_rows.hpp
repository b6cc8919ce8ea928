#pragma once

#include <vector>

#include "accrete/model/fit_options.hpp"

namespace accrete::detail {

/// Which of this process's rows can be trained on: those with all their targets, some input and
/// some weight. Throws for values that cannot be meant.
inline std::vector<bool> find_usable_rows(const RowSource& raw, const FitOptions& options) {
  std::vector<bool> usable(static_cast<std::size_t>(raw.rows()), true);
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
        usable[static_cast<std::size_t>(first + p)] = false;
    });
    for (Index p = 0; p < block.cols; ++p) {
      const Index row = first + p;
      require(block(weight, p) >= 0, "the weight of row ", row, " is negative");
      if (block(weight, p) == 0) usable[static_cast<std::size_t>(row)] = false;
      if (!usable[static_cast<std::size_t>(row)]) continue;
      require(options.groups.empty() || is_finite(options.groups[row]), "row ", row,
              " has no group");
      require(options.order.empty() || is_finite(options.order[row]), "row ", row,
              " has no place in the order");
      for (const Category& category : options.categories) {
        const double code = block(weight + 1 + category.input, p);
        if (is_nan(code) || (code >= 0 && code < static_cast<double>(category.levels.size()) &&
                             code == std::floor(code)))
          continue;
        fail("input '", column_name(options.names, category.input, 'x'), "' is ", code, " at row ",
             row, ", which is not the index of one of its ", category.levels.size(), " levels");
      }
    }
  });
  return usable;
}

/// The rows for which `keep` holds; all of them without a list.
inline Rows rows_where(const Rows& parent, FunctionRef<bool(Index)> keep) {
  Index count = 0;
  for (Index row = 0; row < parent->rows(); ++row) count += keep(row);
  if (!parent->team().any(count < parent->rows())) return parent;
  // Half the size of a list of indices, which matters at ten million rows
  require(parent->rows() <= std::numeric_limits<std::uint32_t>::max(),
          "fit takes at most 4e9 rows in one process");
  std::vector<std::uint32_t> list;
  list.reserve(static_cast<std::size_t>(count));
  for (Index row = 0; row < parent->rows(); ++row) {
    if (keep(row)) list.push_back(static_cast<std::uint32_t>(row));
  }
  return pick_rows(parent, count, [rows = std::move(list)](Index i) {
    return Index{rows[static_cast<std::size_t>(i)]};
  });
}

}  // namespace accrete::detail
