#pragma once

// One column of a table that has been read.

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "accrete/core/types.hpp"
#include "accrete/io/table/number.hpp"

namespace accrete {

enum class ColumnType {
  number,
  category,    ///< values index `levels`
  date,        ///< seconds since 1970, in UTC if the cells give an offset
  time,        ///< seconds since midnight
  identifier,  ///< distinct whole numbers under a name such as "id"
  text,        ///< free text, or labels that seldom repeat
  empty
};

constexpr std::string_view type_name(ColumnType type) {
  constexpr std::array names{"number", "category", "date", "time", "identifier", "text", "empty"};
  return names[static_cast<std::size_t>(type)];
}

struct Column {
  std::string name{};
  ColumnType type = ColumnType::empty;
  /// One for each row, `missing` where the cell is. None if there is a problem.
  Vector values{};
  /// A category's labels, sorted.
  std::vector<std::string> levels{};
  Index missing_count = 0;
  /// Why the column cannot be used, and what to do about it. Empty if it can.
  std::string problem{};

  /// Whether it is an input unless the user says otherwise. It may still have a problem.
  bool is_feature() const { return type == ColumnType::number || type == ColumnType::category; }
};

/// The code of a label: that of the same text, or else of the same number, as 1.0 for 1.
inline std::optional<Index> find_level(std::span<const std::string> levels,
                                       std::string_view label) {
  auto found = std::find(levels.begin(), levels.end(), label);
  if (found == levels.end()) {
    const auto value = detail::parse_number(label, '.');
    if (!value) return std::nullopt;
    found = std::find_if(levels.begin(), levels.end(), [&](const std::string& level) {
      return detail::parse_number(level, '.') == value;
    });
  }
  return found == levels.end() ? std::nullopt : std::optional<Index>(found - levels.begin());
}

}  // namespace accrete
