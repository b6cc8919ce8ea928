#pragma once

// What the options say of the columns, before any row is looked at.

#include <algorithm>
#include <string>
#include <vector>

#include "accrete/core/readable.hpp"
#include "accrete/fit/prepare/options.hpp"

namespace accrete::detail {

/// Throws unless there is such a column. `list` names the option that asks for it.
template <class Columns>
auto& column_at(Columns& columns, Index place, const char* list) {
  require(place >= 0 && place < std::ssize(columns), list, " names column ", place,
          ", but they run from 0 to ", columns.size() - 1);
  return columns[place];
}

inline void check(const ColumnRange& range, const std::string& name) {
  require(!is_nan(range.low) && !is_nan(range.high) && range.low <= range.high, "the range of '",
          name, "' must run upwards, not from ", range.low, " to ", range.high,
          ". Across the end of a period, start it below 0");
}

inline void set_period(double& period, double wanted, const std::string& name) {
  require(is_finite(wanted) && wanted > 0, "the period of '", name, "' must be above 0, not ",
          wanted);
  require(period == 0 || period == wanted, "'", name, "' has two periods: ", period, " and ",
          wanted);
  period = wanted;
}

inline void add_trend(TargetColumn& target, std::vector<Index>& list, Index place,
                      const InputColumn& input) {
  require(!input.is_category(), "nothing can rise or fall with '", input.name,
          "', which holds labels");
  require(input.period == 0 && !target.is_periodic(), "'", target.name,
          "' cannot keep rising or falling with '", input.name, "', as one of them is periodic");
  if (!std::binary_search(list.begin(), list.end(), place))
    list.insert(std::upper_bound(list.begin(), list.end(), place), place);
  require(target.trend(place) != 0, "'", target.name, "' cannot both rise and fall with '",
          input.name, "'");
}

inline void declare_trends(Encoding& columns, const FitOptions& options) {
  const auto declare = [&](const std::vector<Effect>& effects, auto list, const char* name) {
    for (const auto [input, only] : effects) {
      const InputColumn& cause = column_at(columns.inputs, input, name);
      if (only != Effect::all_targets) column_at(columns.targets, only, name);
      for (Index m = 0; m < std::ssize(columns.targets); ++m) {
        if (only == Effect::all_targets || only == m)
          add_trend(columns.targets[m], columns.targets[m].*list, input, cause);
      }
    }
  };
  declare(options.rising, &TargetColumn::rising, "rising");
  declare(options.falling, &TargetColumn::falling, "falling");
}

inline void declare_bounds(Encoding& columns, const FitOptions& options) {
  for (const ColumnRange& range : options.bounds) {
    TargetColumn& target = column_at(columns.targets, range.column, "bounds");
    check(range, target.name);
    require(!target.is_periodic(), "'", target.name, "' is periodic, and so has no bounds");
    target.low = std::max(target.low, range.low);
    target.high = std::min(target.high, range.high);
    check({0, target.low, target.high}, target.name);
  }
}

/// An earlier model's networks were built without them, so trends and periods cannot be added.
inline void check_against(const Encoding& earlier, const Encoding& columns) {
  const auto need = [](bool same, const std::string& name) {
    require(same, "the model to start from was fitted without this trend or period for '", name,
            "': declare it in that fit, or fit afresh");
  };
  for (std::size_t i = 0; i < columns.inputs.size(); ++i)
    need(columns.inputs[i].period == earlier.inputs[i].period, columns.inputs[i].name);
  for (std::size_t m = 0; m < columns.targets.size(); ++m) {
    const TargetColumn& now = columns.targets[m];
    const TargetColumn& old = earlier.targets[m];
    need(now.rising == old.rising && now.falling == old.falling &&
             now.circle.period == old.circle.period,
         now.name);
  }
}

/// The columns with their names, levels, periods, bounds and trends. The options must have been
/// checked. A model to start from brings its own, to which they may add bounds.
inline Encoding declared_columns(const FitOptions& options, Index inputs, Index targets) {
  const auto name = [](const std::vector<std::string>& names, Index place, char letter) {
    return names.empty() ? concat(letter, place + 1) : names[place];
  };
  const Encoding* earlier = options.start != nullptr ? &options.start->encoding : nullptr;
  Encoding columns{std::vector<InputColumn>(inputs), std::vector<TargetColumn>(targets)};
  for (Index i = 0; i < inputs; ++i) {
    if (earlier != nullptr)
      columns.inputs[i] = {.levels = earlier->inputs[i].levels,
                           .period = earlier->inputs[i].period};
    columns.inputs[i].name = name(options.names, i, 'x');
  }
  for (Index m = 0; m < targets; ++m) {
    if (earlier != nullptr) columns.targets[m] = earlier->targets[m];
    columns.targets[m].name = name(options.target_names, m, 'y');
  }
  for (const auto& [input, levels] : options.categories) columns.inputs[input].levels = levels;
  for (const auto [place, period] : options.input_periods) {
    InputColumn& input = column_at(columns.inputs, place, "input_periods");
    require(!input.is_category(), "'", input.name, "' holds labels, and so has no period");
    set_period(input.period, period, input.name);
  }
  for (const auto [place, period] : options.target_periods) {
    TargetColumn& target = column_at(columns.targets, place, "target_periods");
    set_period(target.circle.period, period, target.name);
  }
  for (const Derivative& derivative : options.derivatives) {
    const InputColumn& input = column_at(columns.inputs, derivative.input, "derivatives");
    require(!input.is_category(), "there is no derivative by '", input.name,
            "', which holds labels");
  }
  declare_trends(columns, options);
  declare_bounds(columns, options);
  if (earlier != nullptr) check_against(*earlier, columns);
  return columns;
}

/// Sorts targets into groups that have the same trends, and so can share networks.
inline std::vector<std::vector<Index>> group_by_trends(const Encoding& encoding,
                                                       const std::vector<Index>& targets) {
  std::vector<std::vector<Index>> groups;
  for (const Index m : targets) {
    const auto found = std::find_if(groups.begin(), groups.end(), [&](const auto& group) {
      const TargetColumn& other = encoding.targets[group[0]];
      return other.rising == encoding.targets[m].rising &&
             other.falling == encoding.targets[m].falling;
    });
    (found == groups.end() ? groups.emplace_back() : *found).push_back(m);
  }
  return groups;
}

}  // namespace accrete::detail
