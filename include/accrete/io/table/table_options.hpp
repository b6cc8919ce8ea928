#pragma once

// What a user may tell the table reader.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "accrete/core/types.hpp"

namespace accrete {

/// How to read 01/02/2024.
enum class DateOrder { detect, day_first, month_first };

/// What a file cannot say for itself. Error messages name these by the program's flags.
struct TableOptions {
  /// --missing: more spellings of a missing value. Numbers match by value: -200 matches -200,0.
  std::vector<std::string> missing{};
  /// --categories: names or globs of columns whose cells are labels, whatever they look like.
  std::vector<std::string> categories{};
  /// --columns: the numbers in a pattern, for files in which a pattern wraps over lines.
  Index columns = 0;
  /// --skip: lines to pass over at the top.
  Index skip = 0;
  /// --separator: ' ' stands for runs of spaces and tabs. Detected if 0.
  char separator = 0;
  /// --decimal: '.' or ','. Detected if 0.
  char decimal = 0;
  /// --header, --no-header: whether a line names the columns. Detected if empty.
  std::optional<bool> header{};
  /// --dates dmy, --dates mdy.
  DateOrder dates = DateOrder::detect;
};

namespace table_limits {

inline constexpr std::size_t row_bytes = std::size_t{16} << 20;
inline constexpr std::size_t columns = 100'000;
/// A column with more distinct labels, or more bytes of them, is free text and is not kept.
inline constexpr std::size_t levels = 100'000;
inline constexpr std::size_t level_bytes = std::size_t{4} << 20;

}  // namespace table_limits
}  // namespace accrete
