#pragma once

// The columns of a table that hold derivatives of other columns, by their names.

#include <optional>
#include <string>
#include <vector>

#include "accrete/io/task/roles.hpp"

namespace accrete::detail {

/// The column dA/dB, and those of A and B.
struct DerivativeColumn {
  Index position = 0;
  Index of = 0;
  Index by = 0;
};

/// A name may hold "/d" itself, so each place is tried. If only A or only B is a column, that is a
/// slip where derivatives are `expected`, and else just a name.
inline std::optional<DerivativeColumn> as_derivative(const std::vector<std::string>& names,
                                                     Index position, bool expected) {
  const std::string_view name = names[position];
  std::string_view unknown;
  for (std::size_t bar = name.find("/d"); bar != npos && name.starts_with('d');
       bar = name.find("/d", bar + 1)) {
    const std::optional<Index> of = position_of(names, name.substr(1, bar - 1));
    const std::optional<Index> by = position_of(names, name.substr(bar + 2));
    if (of && by) return DerivativeColumn{position, *of, *by};
    if (of || by) unknown = of ? name.substr(bar + 2) : name.substr(1, bar - 1);
  }
  require(!expected || unknown.empty(), excerpt(name),
          " is named as a derivative, but there is no column ", excerpt(unknown));
  return {};
}

/// But for those that the user has given another role.
inline std::vector<DerivativeColumn> find_derivative_columns(const Table& table,
                                                             const Roles& roles) {
  const std::vector<std::string> names = table.names();
  std::vector<std::string> spoken_for = roles.ignore;
  spoken_for.insert(spoken_for.end(), roles.targets.begin(), roles.targets.end());
  const std::vector<Index> taken = select_all(table, spoken_for);
  const std::vector<Index> inputs = select_all(table, roles.inputs);
  std::vector<DerivativeColumn> found;
  for (Index c = 0; c < std::ssize(names); ++c) {
    if (contains(taken, c)) continue;
    if (const auto column = as_derivative(names, c, roles.derivatives && !contains(inputs, c)))
      found.push_back(*column);
  }
  return found;
}

}  // namespace accrete::detail
