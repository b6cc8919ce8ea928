#pragma once

// Gathers a column's cells and settles its type.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "accrete/io/table/column.hpp"
#include "accrete/io/table/label_set.hpp"

namespace accrete::detail {

/// Collects a column in one pass. It holds values until a cell does not fit, and codes of labels
/// from then on; whether that cell was a typo is judged at the end, by the whole column.
class ColumnBuilder {
 public:
  enum class Start { values, labels, declared_labels };

  ColumnBuilder(std::string name, Start start, CellParser& parser)
      : parser_(&parser),
        column_{.name = std::move(name)},
        is_declared_(start == Start::declared_labels) {
    if (start != Start::values) kind_ = CellKind::word;
  }

  void add(std::string_view text, Index line) {
    if (double value = 0; kind_ == CellKind::number && parser_->parse_quickly(text, value)) {
      push(value);
    } else if (kind_ == CellKind::word) {
      add_label(text, line);
    } else {
      add_value(text, line);
    }
  }

  Column finish(std::vector<std::string>& notes, const OptionNames& names) && {
    column_.values.conservativeResize(rows_);
    if (kind_ == CellKind::word) {
      finish_labels(notes, names);
    } else {
      finish_values(names);
    }
    if (!column_.problem.empty()) column_.values.resize(0);
    return std::move(column_);
  }

 private:
  static ColumnType type_of(CellKind kind) {
    return kind == CellKind::number ? ColumnType::number
           : kind == CellKind::date ? ColumnType::date
                                    : ColumnType::time;
  }

  /// Eigen grows by realloc, which moves large blocks by their page tables and not by a copy.
  EIGEN_DONT_INLINE void grow() { column_.values.conservativeResize(rows_ + rows_ / 4 + 16); }

  void push(double value) {
    if (rows_ == column_.values.size()) grow();
    column_.values[rows_++] = value;
  }

  void push_missing() {
    ++column_.missing_count;
    push(missing);
  }

  void add_value(std::string_view text, Index line) {
    const Cell cell = parser_->parse(text);
    if (cell.kind == CellKind::placeholder) {
      std::vector<bool>& rows = placeholders_[std::string(text)];
      rows.resize(static_cast<std::size_t>(rows_));
      rows.push_back(true);
    }
    if (cell.kind == CellKind::missing || cell.kind == CellKind::placeholder) return push_missing();
    if (kind_ == CellKind::missing && is_value(cell.kind)) kind_ = cell.kind;
    if (cell.kind == kind_) {
      if (cell.alternative && alternatives_.empty()) ambiguous_ = {line, std::string(text)};
      if (cell.alternative) alternatives_.emplace_back(rows_, *cell.alternative);
      return push(cell.value);
    }
    if (!misfit_) misfit_ = {line, std::string(text)};
    if (kind_ == CellKind::date || kind_ == CellKind::time) return push(missing);
    turn_to_labels(line);
    add_label(text, line);
  }

  /// The numbers so far have lost their spelling, so from here on all numbers lose it.
  void turn_to_labels(Index line) {
    respells_numbers_ = kind_ == CellKind::number;
    kind_ = CellKind::word;
    for (Index row = 0; row < rows_ && !labels_.overflowed(); ++row) {
      double& value = column_.values[row];
      if (!is_nan(value)) value = labels_.add(shortest(value), CellKind::number, line);
    }
    for (const auto& [text, rows] : placeholders_) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!rows[row]) continue;
        column_.values[static_cast<Index>(row)] = labels_.add(text, CellKind::placeholder, line);
        --column_.missing_count;
      }
    }
  }

  void add_label(std::string_view text, Index line) {
    if (labels_.overflowed()) {
      column_.missing_count += parser_->is_missing(text);
      return;
    }
    std::optional<Index> code = labels_.count_again(text);
    if (!code) {
      const Cell cell = parser_->peek(text);
      if (cell.kind == CellKind::missing) return push_missing();
      code = respells_numbers_ && cell.kind == CellKind::number
                 ? labels_.add(shortest(cell.value), cell.kind, line)
                 : labels_.add(text, cell.kind, line);
    }
    push(*code);
  }

  void finish_values(const OptionNames& names) {
    if (kind_ == CellKind::missing) {
      column_.problem = "column " + excerpt(column_.name) + " has no values";
      return;
    }
    column_.type = type_of(kind_);
    const bool is_number = kind_ == CellKind::number;
    const char decimal = parser_->decimal();
    const DateOrder order = parser_->order();
    if (misfit_) {
      column_.problem = explain_misfit(column_.name, *misfit_, kind_, names);
    } else if (!alternatives_.empty() && (is_number ? !decimal : order == DateOrder::detect)) {
      column_.problem = explain_ambiguity(column_.name, ambiguous_, kind_, names);
    }
    const bool is_other_way = is_number ? decimal == ',' : order == DateOrder::day_first;
    for (const auto& [row, alternative] : alternatives_) {
      if (is_other_way) column_.values[row] = alternative;
      column_.missing_count += is_nan(column_.values[row]);
    }
  }

  void finish_labels(std::vector<std::string>& notes, const OptionNames& names) {
    const std::string name = excerpt(column_.name);
    if (const auto kind = is_declared_ ? std::nullopt : labels_.intended_kind()) {
      column_.type = type_of(*kind);
      column_.problem =
          explain_misfit(column_.name, misfit_ ? *misfit_ : labels_.first_misfit(*kind), *kind,
                         names) +
          concat(", or ", names.categories, " if the column holds labels");
    } else if (labels_.overflowed()) {
      column_.type = ColumnType::text;
      column_.problem = concat("column ", name, " holds free text: a category is limited to ",
                               table_limits::levels, " levels and ",
                               table_limits::level_bytes >> 20, " MB of labels");
    } else if (!is_declared_ && labels_.is_free_text()) {
      column_.type = ColumnType::text;
      column_.problem =
          concat("column ", name, " holds free text or identifiers, with ", labels_.sorted().size(),
                 " distinct values. Use ", names.categories, " to take them as labels");
    } else {
      column_.type = ColumnType::category;
      sort_levels();
      if (is_declared_) return;
      if (const auto twins = labels_.twins()) {
        column_.problem =
            concat(cite(column_.name, twins->first), " is nearly ", excerpt(twins->second),
                   ". Spell them alike, or use ", names.categories, " if they are two labels");
      } else if (const auto label = labels_.lonely_label()) {
        notes.push_back(cite(column_.name, *label) + " is a level of its own; is it misspelt?");
      }
    }
  }

  /// So that the codes do not depend on the order of the rows.
  void sort_levels() {
    Vector rank(labels_.sorted().size());
    for (const auto& [text, label] : labels_.sorted()) {
      rank[label.code] = column_.levels.size();
      column_.levels.push_back(text);
    }
    for (double& code : column_.values) code = is_nan(code) ? code : rank[static_cast<Index>(code)];
  }

  CellKind kind_ = CellKind::missing;  ///< of the cells so far; `word` for labels
  Index rows_ = 0;
  CellParser* parser_;
  Column column_;
  bool is_declared_;
  bool respells_numbers_ = false;
  LabelSet labels_;
  std::map<std::string, std::vector<bool>> placeholders_;  ///< the rows that hold each
  std::vector<std::pair<Index, double>> alternatives_;     ///< rows, and their other readings
  Witness ambiguous_;
  std::optional<Witness> misfit_;
};

}  // namespace accrete::detail
