#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "accrete/core/error.hpp"
#include "accrete/core/types.hpp"
#include "accrete/io/text.hpp"

namespace accrete {
namespace detail {

/// * is any text and ? any one character.
inline bool matches_glob(std::string_view glob, std::string_view name) {
  std::size_t g = 0, n = 0, star = npos, resume = 0;
  while (n < name.size()) {
    if (g < glob.size() && glob[g] == '*') {
      star = g++;
      resume = n;
    } else if (g < glob.size() && (glob[g] == name[n] || glob[g] == '?')) {
      ++n;
      while (glob[g] == '?' && n < name.size() && continues_character(name[n])) ++n;
      ++g;
    } else if (star != npos) {
      g = star + 1;
      n = ++resume;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*', g) == npos;
}

/// Levenshtein's.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (c != b[j - 1]);
      diagonal = row[j];
      row[j] = (std::min)({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// "Did you mean ...?", or else the first names.
inline std::string suggest_name(std::span<const std::string> names, std::string_view wanted) {
  const std::string lower = lower_case(wanted.substr(0, 64));
  const std::string* nearest = nullptr;
  std::size_t least = lower.size() + 1;
  for (const std::string& name : names) {
    const std::string other = lower_case(std::string_view(name).substr(0, 64));
    // In half edits, so that the start of a name, as CO of CO(GT), comes before any slip.
    const std::size_t distance = other == lower             ? 0
                                 : other.starts_with(lower) ? 1
                                                            : 2 * edit_distance(lower, other);
    if (distance < least) {
      least = distance;
      nearest = &name;
    }
  }
  if (nearest) return "Did you mean " + excerpt(*nearest) + "?";
  std::string list = "The columns are";
  for (std::size_t c = 0; c < names.size() && c < 12; ++c) {
    list += (c > 0 ? ", " : " ") + excerpt(names[c]);
  }
  return list + (names.size() > 12 ? ", ..." : "");
}

/// The same name, or the only one that differs just in case. Symbols such as T and t keep theirs.
inline std::optional<Index> position_of(std::span<const std::string> names, std::string_view name) {
  auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end() && name.size() > 2) {
    const auto is_alike = [lower = lower_case(name)](const std::string& other) {
      return lower_case(other) == lower;
    };
    if (std::count_if(names.begin(), names.end(), is_alike) == 1) {
      found = std::find_if(names.begin(), names.end(), is_alike);
    }
  }
  return found == names.end() ? std::nullopt : std::optional<Index>(found - names.begin());
}

}  // namespace detail

/// The position of a name. If it is absent, throws and suggests the nearest.
inline Index find_column(std::span<const std::string> names, std::string_view name) {
  if (const auto position = detail::position_of(names, name)) return *position;
  detail::fail("there is no column ", detail::excerpt(name), ". ",
               detail::suggest_name(names, name));
}

/// The positions for a list such as "P*,T", in its order and each once. Every item must match.
/// Names may themselves hold commas and stars: what spells a name is that name.
inline std::vector<Index> select_columns(std::span<const std::string> names,
                                         std::string_view list) {
  using detail::npos;
  std::vector<Index> selected;
  std::vector<bool> is_selected(names.size());
  const auto select = [&](std::size_t c) {
    if (!is_selected[c]) selected.push_back(static_cast<Index>(c));
    is_selected[c] = true;
  };
  while (!(list = detail::trim(list)).empty()) {
    std::size_t length = list.substr(0, list.find(',')).size();
    for (const std::string& name : names) {
      if (name.size() > length && list.starts_with(name) &&
          (name.size() == list.size() || list[name.size()] == ',')) {
        length = name.size();
      }
    }
    const std::string_view item = detail::trim(list.substr(0, length));
    list.remove_prefix((std::min)(length + 1, list.size()));
    if (item.empty()) continue;
    bool has_match = false;
    if (item.find_first_of("*?") != npos && !detail::position_of(names, item)) {
      for (std::size_t c = 0; c < names.size(); ++c) {
        if (!detail::matches_glob(item, names[c])) continue;
        select(c);
        has_match = true;
      }
    }
    if (!has_match) select(static_cast<std::size_t>(find_column(names, item)));
  }
  return selected;
}

}  // namespace accrete
