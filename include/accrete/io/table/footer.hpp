#pragma once

// Recognises the remarks and totals below a table.

#include <string>
#include <string_view>

#include "accrete/io/text.hpp"

namespace accrete::detail {

/// What a row would be if nothing but its like followed it.
enum class Footer {
  none,
  remark,  ///< text on a line of its own
  total,
  statistic,  ///< only below a total, since "average" is a common label
};

/// `required` is the number of cells in a row of data.
template <class Cells>
Footer footer_kind(const Cells& cells, std::size_t required) {
  // The label may follow an empty index cell.
  const std::string_view label = cells[cells[0].empty() && cells.size() > 1 ? 1 : 0];
  if (label.empty() || !is_letter(label[0])) return Footer::none;
  if (cells.size() == 1) return required > 1 ? Footer::remark : Footer::none;
  if (label.size() > 12) return Footer::none;
  const std::string word = lower_case(label.substr(0, label.find(':')));
  if (is_one_of(word, {"total", "totals", "grand total", "sum"})) return Footer::total;
  return is_one_of(word, {"mean", "average", "min", "max"}) ? Footer::statistic : Footer::none;
}

}  // namespace accrete::detail
