#pragma once

// Splits lines into cells.

#include <algorithm>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "accrete/io/table/line_reader.hpp"

namespace accrete::detail {

inline constexpr char runs_of_spaces = ' ';
inline constexpr char no_separator = '\n';

constexpr bool is_comment_mark(char c) { return c == '#' || c == '%'; }

/// "#N/A" and "%C" are cells, so a comment needs a space after its mark. Code fences and Excel's
/// "sep=;" say as little about the table.
inline bool is_comment(std::string_view line) {
  line = trim(line);
  if (line.empty()) return false;
  if (line[0] == '%') return line.size() == 1 || line[1] == ' ';
  if (consume(line, "#")) return line.empty() || is_padding(line[0]) || line.starts_with("# ");
  return line.starts_with("```") || (line.starts_with("sep=") && line.size() <= 5);
}

/// Splits lines into cells, with quoting as in RFC 4180. Cells lose the spaces around them.
class Tokenizer {
 public:
  explicit Tokenizer(char separator, char other_quote = '"')
      : separator_(separator), other_quote_(other_quote) {}

  /// Splits the current line, and as many more as its quotes span. With `append`, the cells join
  /// those saved by `keep`.
  void split(LineReader& lines, bool append = false) {
    if (!append) {
      cells.clear();
      copies_.clear();
      kept_ = bytes_ = 0;
    }
    std::string_view rest = lines.text();
    if (separator_ == runs_of_spaces) rest = trim(rest);
    while (true) {
      while (!rest.empty() && is_padding(rest[0]) && !pads_as_separator(rest[0])) {
        rest.remove_prefix(1);
      }
      const bool is_quoted = !rest.empty() && (rest[0] == '"' || rest[0] == other_quote_);
      const std::string_view cell = is_quoted ? quoted(rest, lines) : plain(rest);
      cells.emplace_back(cell.data(), cell.size());
      if (rest.empty() || (separator_ == runs_of_spaces && trim(rest).empty())) return;
      rest.remove_prefix(1);
      require(cells.size() < table_limits::columns, "line ", lines.number(),
              " has more cells than the limit of ", table_limits::columns, " columns");
    }
  }

  /// Copies the cells, so that they outlive their line.
  void keep() {
    for (; kept_ < cells.size(); ++kept_) {
      bytes_ += copies_.emplace_back(cells[kept_]).size();
      cells[kept_] = copies_.back();
    }
    require(bytes_ <= table_limits::row_bytes, "a row is longer than the limit of ",
            table_limits::row_bytes >> 20, " MB");
  }

  /// The number of cells up to the last that is not empty.
  std::size_t extent() const {
    std::size_t count = cells.size();
    while (count > 0 && cells[count - 1].empty()) --count;
    return count;
  }

  std::vector<std::string_view> cells;

 private:
  bool pads_as_separator(char c) const { return c == separator_ && c != runs_of_spaces; }

  std::string_view plain(std::string_view& rest) const {
    const std::size_t end =
        separator_ == runs_of_spaces
            ? static_cast<std::size_t>(std::find_if(rest.begin(), rest.end(), is_padding) -
                                       rest.begin())
            : rest.find(separator_);
    const std::string_view cell = rest.substr(0, end);
    rest.remove_prefix(cell.size());
    return cell.empty() || !is_padding(cell.back()) ? cell : trim(cell);
  }

  std::string_view quoted(std::string_view& rest, LineReader& lines) {
    const std::string_view from_quote = rest;
    const char mark = rest[0];
    const Index opened = lines.number();
    std::string& cell = copies_.emplace_back();
    rest.remove_prefix(1);
    while (true) {
      const std::size_t quote = rest.find(mark);
      cell += rest.substr(0, quote);
      if (quote == npos) {
        keep();
        cell += lines.ending();
        require(cell.size() <= table_limits::row_bytes && lines.next(), "line ", opened,
                " opens a quote that is not closed");
        rest = lines.text();
      } else {
        rest.remove_prefix(quote + 1);
        if (!consume(rest, {&mark, 1})) break;
        cell += mark;
      }
    }
    if (plain(rest).empty()) return trim(cell);
    // Text follows the quote. Within a line that is a nickname; across lines, rows were swallowed.
    require(lines.number() == opened, "line ", opened, " opens a quote that closes in the middle ",
            "of a cell on line ", lines.number());
    return trim(from_quote.substr(0, from_quote.size() - rest.size()));
  }

  char separator_;
  char other_quote_;
  std::list<std::string> copies_;
  std::size_t kept_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace accrete::detail
