#pragma once

// Counts and codes the distinct cells of a column.

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "accrete/io/table/cell_parser.hpp"

namespace accrete::detail {

/// The distinct cells of a column, in bounded memory, and what they say about its type.
class LabelSet {
 public:
  struct Label {
    Index code = 0;  ///< in order of appearance
    CellKind kind = CellKind::word;
    Index first_line = 0;
    Index count = 0;
  };

  /// Counts a label that is known already.
  std::optional<Index> count_again(std::string_view text) {
    const auto found = labels_.find(text);
    if (found == labels_.end()) return std::nullopt;
    ++found->second.count;
    return found->second.code;
  }

  /// Counts any label. Past the limits the set stays as it is: a fair sample of a useless column.
  Index add(std::string_view text, CellKind kind, Index line) {
    if (const auto code = count_again(text)) return *code;
    bytes_ += text.size();
    overflowed_ |= labels_.size() == table_limits::levels || bytes_ > table_limits::level_bytes;
    const auto code = static_cast<Index>(labels_.size());
    if (!overflowed_) labels_.emplace(text, Label{code, kind, line, 1});
    return code;
  }

  bool overflowed() const { return overflowed_; }

  /// In the order of their text.
  const std::map<std::string, Label, std::less<>>& sorted() const { return labels_; }

  /// The kind of value that the column is meant to hold, if it is not meant to hold labels.
  std::optional<CellKind> intended_kind() const {
    const Tally all = tally([](auto&, CellKind kind) { return kind != CellKind::placeholder; });
    for (const CellKind wanted : {CellKind::number, CellKind::date, CellKind::time}) {
      const Tally exact = tally([&](auto&, CellKind kind) { return kind == wanted; });
      const Tally alike = tally([&](const std::string& text, CellKind kind) {
        return kind == wanted ||
               (wanted == CellKind::number && kind == CellKind::word && is_decorated_number(text));
      });
      // "1 min", "15 min" and "30 min" make a fine category; fifty lengths in mm do not.
      const bool most_cells = exact.cells > 0 && 2 * alike.cells >= all.cells;
      const bool most_labels = alike.labels > few && 2 * alike.labels > all.labels;
      if (most_cells || most_labels) return wanted;
    }
    return std::nullopt;
  }

  /// The first cell that is not of this kind.
  Witness first_misfit(CellKind kind) const {
    Witness first;
    for (const auto& [text, label] : labels_) {
      if (label.kind == kind || label.kind == CellKind::placeholder) continue;
      if (first.line == 0 || label.first_line < first.line) first = {label.first_line, text};
    }
    return first;
  }

  /// Names and remarks seldom repeat, so nothing can be learnt from them.
  bool is_free_text() const {
    const Tally all = tally([](auto&, CellKind) { return true; });
    return overflowed_ || (all.labels > few && 2 * all.labels > all.cells);
  }

  /// The rarer of two labels that are alike but for case or a full stop, and the other's text.
  std::optional<std::pair<Witness, std::string>> twins() const {
    std::map<std::string, decltype(labels_)::const_iterator> by_spelling;
    for (auto entry = labels_.begin(); entry != labels_.end(); ++entry) {
      const auto& [text, label] = *entry;
      const std::string spelling = lower_case(text.substr(0, text.find_last_not_of('.') + 1));
      if (const auto [twin, is_new] = by_spelling.emplace(spelling, entry); !is_new) {
        auto [rarer, other] = std::pair(entry, twin->second);
        if (other->second.count < label.count) std::swap(rarer, other);
        return {{{rarer->second.first_line, rarer->first}, other->first}};
      }
    }
    return std::nullopt;
  }

  /// One that may be a slip, as it stands alone among labels that are common.
  std::optional<Witness> lonely_label() const {
    const Tally all = tally([](auto&, CellKind) { return true; });
    std::optional<Witness> lonely;
    for (const auto& [text, label] : labels_) {
      if (label.count == 1 && all.cells >= 8 * all.labels) lonely = {label.first_line, text};
    }
    return lonely;
  }

 private:
  static constexpr Index few = 12;

  struct Tally {
    Index labels = 0;
    Index cells = 0;
  };

  template <class Predicate>
  Tally tally(const Predicate& counts) const {
    Tally sum;
    for (const auto& [text, label] : labels_) {
      if (counts(text, label.kind)) sum = {sum.labels + 1, sum.cells + label.count};
    }
    return sum;
  }

  std::map<std::string, Label, std::less<>> labels_;
  std::size_t bytes_ = 0;
  bool overflowed_ = false;
};

}  // namespace accrete::detail
