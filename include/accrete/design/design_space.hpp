#pragma once

// The inputs that a design may have, as a unit cube.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "accrete/design/design.hpp"
#include "accrete/fit/prepare/declarations.hpp"

namespace accrete::detail {

/// One input, as u runs from 0 to 1.
struct Side {
  double low = 0;
  double high = 0;
  /// If it is a category: those that may be chosen, each with an equal share of u.
  std::vector<double> levels = {};
  bool is_logarithmic = false;

  static constexpr double outside = 2;

  bool is_free() const { return levels.empty() ? low < high : levels.size() > 1; }

  double at(double u) const {
    if (!levels.empty())
      return levels[std::min(static_cast<std::size_t>(u * static_cast<double>(levels.size())),
                             levels.size() - 1)];
    if (!is_logarithmic || u == 1) return std::lerp(low, high, u);
    return std::min(low * std::pow(high / low, u), high);
  }

  double slope(double u) const {
    if (!levels.empty()) return 0;
    return is_logarithmic ? at(u) * std::log(high / low) : high - low;
  }

  /// The u of a value, which may lie outside. A level that may not be chosen does.
  double place_of(double x) const {
    if (!levels.empty()) {
      const auto place = std::find(levels.begin(), levels.end(), x) - levels.begin();
      return (static_cast<double>(place) + 0.5) / static_cast<double>(levels.size());
    }
    if (low == high) return x == low ? 0.5 : outside;
    return is_logarithmic && x > 0 ? std::log(x / low) / std::log(high / low)
                                   : (x - low) / (high - low);
  }
};

/// For each column, what all of these ranges leave of it.
template <class Column>
std::vector<ColumnRange> common_ranges(const std::vector<ColumnRange>& ranges,
                                       const std::vector<Column>& columns, const char* list) {
  std::vector<ColumnRange> all(columns.size());
  for (Index c = 0; c < std::ssize(all); ++c) all[c].column = c;
  for (const ColumnRange& range : ranges) {
    const std::string& name = column_at(columns, range.column, list).name;
    check(range, name);
    ColumnRange& common = all[range.column];
    require(range.low <= common.high && range.high >= common.low, "'", name, "' cannot be both ",
            describe_range(common.low, common.high), " and ",
            describe_range(range.low, range.high));
    common.low = std::max(common.low, range.low);
    common.high = std::min(common.high, range.high);
  }
  return all;
}

class DesignSpace {
 public:
  /// With a range and a scale for each column.
  DesignSpace(const std::vector<InputColumn>& columns, const std::vector<ColumnRange>& ranges,
              const std::vector<Curve>& scales) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      Side& side = sides.emplace_back(columns[i].is_category() ? of_levels(columns[i], ranges[i])
                                                               : of_number(columns[i], ranges[i]));
      side.is_logarithmic = scales[i] != Curve::identity && side.low > 0 && side.low < side.high;
    }
  }

  Index size() const { return std::ssize(sides); }
  Index free_sides() const {
    return std::count_if(sides.begin(), sides.end(), [](const Side& s) { return s.is_free(); });
  }

  Vector at(const Vector& u) const {
    Vector x(size());
    for (Index i = 0; i < size(); ++i) x[i] = sides[i].at(u[i]);
    return x;
  }

  /// Of a run's input, which may be missing.
  double place_of(Index input, double x) const {
    return is_nan(x) ? Side::outside : sides[input].place_of(x);
  }

  /// Of two points of the cube. Two levels of a category are half a side apart.
  double square_distance(const double* a, const double* b) const {
    double sum = 0;
    for (Index i = 0; i < size(); ++i) {
      const Side& side = sides[i];
      if (side.low < side.high) {
        sum += (a[i] - b[i]) * (a[i] - b[i]);
      } else if (std::max(a[i], b[i]) > 1 || side.at(a[i]) != side.at(b[i])) {
        sum += 0.25;
      }
    }
    return sum;
  }

  /// Nearer than this to an earlier run, a new one would repeat it.
  static constexpr double repeat_distance = 1e-4;

  bool repeats(const double* point, const Matrix& runs) const {
    for (Index r = 0; r < runs.rows(); ++r) {
      if (square_distance(point, &runs(r, 0)) < repeat_distance * repeat_distance) return true;
    }
    return false;
  }

  Vector random_point(Random& random) const {
    Vector u(size());
    for (double& share : u) share = random.uniform();
    return u;
  }

  std::vector<Side> sides;

 private:
  static Side of_levels(const InputColumn& column, const ColumnRange& range) {
    Side side;
    for (Index level = 0; level < std::ssize(column.levels); ++level) {
      const auto code = static_cast<double>(level);
      const bool occurs = column.shares.empty() || column.knows(code);
      if (occurs && code >= range.low && code <= range.high) side.levels.push_back(code);
    }
    require(!side.levels.empty(), "the data do not have the label that is asked of '", column.name,
            "'");
    return side;
  }

  static Side of_number(const InputColumn& column, const ColumnRange& range) {
    const double low = range.low > -huge ? range.low : std::min(column.least, range.high);
    const double high = range.high < huge ? range.high : std::max(column.most, range.low);
    require(is_finite(high - low) && high - low < huge, "input '", column.name,
            "' needs a range, as no run shows one");
    return {low, high};
  }
};

}  // namespace accrete::detail
