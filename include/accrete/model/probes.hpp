#pragma once

#include <cmath>

#include "accrete/core/random.hpp"
#include "accrete/model/encoding.hpp"

namespace accrete::detail {

/// The number that lies a share of the way through a column's trusted range, as its feature sees
/// it.
inline double within_range(const InputColumn& column, double share) {
  if (!column.has_number() || !column.warped) return std::lerp(column.low, column.high, share);
  const auto warp = [&](double x) { return std::asinh((x - column.centre) * column.gain); };
  return column.centre +
         std::sinh(std::lerp(warp(column.low), warp(column.high), share)) / column.gain;
}

/// Made-up patterns for checking a model, a row each. They come from the encoding alone, so they
/// give away nobody's data. Of every four, two are in range, one is beyond it by up to half its
/// width, and one lacks an input.
inline Matrix probe_rows(const Encoding& encoding, Index count) {
  Random random(1);
  Matrix rows(count, std::ssize(encoding.inputs));
  for (Index p = 0; p < count; ++p) {
    const double reach = p % 4 == 2 ? 2 : 0.9;
    for (Index i = 0; i < rows.cols(); ++i) {
      const InputColumn& column = encoding.inputs.data()[i];
      rows(p, i) = column.is_category()
                       ? static_cast<double>(random.below(std::ssize(column.levels)))
                       : within_range(column, 0.5 + reach * (random.uniform() - 0.5));
      if (!is_finite(rows(p, i))) rows(p, i) = column.typical;
    }
    if (p % 4 == 3) rows(p, random.below(rows.cols())) = missing;
  }
  return rows;
}

}  // namespace accrete::detail
