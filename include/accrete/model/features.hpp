#pragma once

// The input stage: from the user's inputs to what networks see.

#include <cstdint>
#include <vector>

#include "accrete/model/encoding.hpp"
#include "accrete/model/scalar_map.hpp"

namespace accrete {

/// One number made from one input. An input may have several features, or none.
struct Feature {
  enum class Kind : std::uint8_t {
    number,   ///< the input through the `map`, and 0 if it is missing
    absence,  ///< 1 if the input is missing, else 0
    level,    ///< 1 for this `level` and 0 for the others; its share if none is known
  };

  Index input = 0;
  Kind kind = Kind::number;
  Index level = 0;
  ScalarMap map = {};

  /// Always 0, for a network that needs an input and has none.
  static Feature nothing() { return {.map = {.low = 0, .high = 0, .scale = 0}}; }
  /// Rises from 0 to 1 between two values of an input.
  static Feature ramp(Index input, double from, double to) {
    return {.input = input, .map = {from, to, from, 1 / (to - from)}};
  }

  double value(const InputColumn& column, double x) const noexcept {
    if (kind == Kind::number) return is_nan(x) ? 0 : map(column.wrapped(x));
    if (kind == Kind::absence) return is_nan(x);
    return column.knows(x) ? static_cast<Index>(x) == level : column.shares[level];
  }
  double slope(const InputColumn& column, double x) const noexcept {
    return kind == Kind::number ? map.slope(column.wrapped(x)) : 0;
  }
  bool operator==(const Feature&) const = default;
};

namespace detail {

/// Makes a row of `out` for each feature. Both panels have a pattern per column.
inline void encode(const std::vector<Feature>& features, const Encoding& encoding,
                   Panel<const double> raw, Panel<double> out) noexcept {
  for (Index f = 0; f < out.rows; ++f) {
    const Feature& feature = features[f];
    const Panel<const double> x = raw.row(feature.input);
    const auto one_by_one = [&](Index, Index p) {
      out(f, p) = feature.value(encoding.inputs[feature.input], x(0, p));
    };
    if (feature.kind == Feature::Kind::level || encoding.inputs[feature.input].period > 0) {
      for (Index p = 0; p < x.cols; ++p) one_by_one(0, p);
    } else {
      const bool is_number = feature.kind == Feature::Kind::number;
      map(out.row(f), is_number ? feature.map : Feature::nothing().map, x);
      find_non_finite<double>(x, one_by_one);
    }
  }
}

/// For each feature, 1 if a target must rise with it, −1 if it must fall, else 0.
inline std::vector<int> trends_of(const std::vector<Feature>& features,
                                  const TargetColumn& target) {
  std::vector<int> trends;
  trends.reserve(features.size());
  for (const Feature& feature : features)
    trends.push_back(feature.kind == Feature::Kind::number ? target.trend(feature.input) : 0);
  return trends;
}

inline Buffer<double> encoded(const std::vector<Feature>& features, const Encoding& encoding,
                              Panel<const double> raw) {
  Buffer<double> all(std::ssize(features), raw.cols);
  encode(features, encoding, raw, all.view());
  return all;
}

}  // namespace detail
}  // namespace accrete
