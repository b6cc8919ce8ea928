#pragma once

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <string>

#include "accrete/model/model.hpp"
#include "accrete/model/probes.hpp"

// What the exports share: a model's numbers in the precision that they will be used in.

namespace accrete {
namespace detail {

/// Probes, of which every other has half its numbers as far out as they can get: where they are
/// held, or one range's width out if that is nearer. Those rows are exact in float.
inline Matrix rounding_probes(const Encoding& encoding) {
  Matrix rows = probe_rows(encoding, 8192);
  Random random(2);
  for (Index p = 0; p < rows.rows(); p += 2) {
    for (Index i = 0; i < rows.cols(); ++i) {
      const InputColumn& c = encoding.inputs.data()[i];
      const double far_out = std::lerp(c.low, c.high, random.below(2) == 0 ? -1.0 : 2.0);
      if (c.has_number() && random.below(2) == 0)
        rows(p, i) = std::clamp(far_out, c.hold_low, c.hold_high);
      rows(p, i) = static_cast<float>(rows(p, i));
    }
  }
  return rows;
}

}  // namespace detail

/// An estimate of the most that single precision changes a value or an interval's end, over the
/// target's spread, or a probability. It includes rounding the inputs and the results to float.
inline double single_precision_error(const ModelParts& parts, double level = 0.9) {
  const Matrix rows = detail::rounding_probes(parts.encoding);
  const Assessment<double> exact = Model<double>(parts).assess(rows, level, 1);
  const Assessment<float> rounded = Model<float>(parts).assess(rows, level, 1);
  double largest = 0;
  const auto compare = [&](const TableOf<double>& a, const TableOf<float>& b) {
    for (Index m = 0; m < a.cols(); ++m) {
      const double spread =
          parts.encoding.classifies() ? 1 : parts.encoding.targets.data()[m].scale;
      for (Index p = 0; p < a.rows(); ++p) {
        const double error = ratio(std::abs(a(p, m) - b(p, m)), spread);
        if (is_finite(a(p, m))) largest = std::max(largest, is_finite(error) ? error : huge);
      }
    }
  };
  if (!parts.encoding.classifies()) compare(exact.value, rounded.value);
  compare(exact.low, rounded.low);
  compare(exact.high, rounded.high);
  compare(exact.probabilities, rounded.probabilities);
  // The exports add their terms in another order, and so have other worst cases.
  return 1.5 * std::min(largest, huge / 2);
}

namespace detail {

/// Rounds to float, or leaves doubles as they are.
struct ExportPrecision {
  bool single = false;

  Index bytes() const { return single ? 4 : 8; }
  double largest() const { return single ? (std::numeric_limits<float>::max)() : huge; }

  double nearest(double value) const {
    require(is_finite(value) && std::abs(value) <= largest(), "the model holds the number ", value,
            ", which is too large for ", single ? "single" : "double", " precision");
    return single ? static_cast<float>(value) : value;
  }

  /// For any x of this precision, x < upwards(bound) exactly when x < bound.
  double upwards(double bound) const {
    const double rounded = nearest(std::clamp(bound, -largest(), largest()));
    if (!single || rounded >= bound) return rounded;
    return std::nextafter(static_cast<float>(rounded), static_cast<float>(largest()));
  }
  double downwards(double bound) const { return -upwards(-bound); }
};

/// z = clamp((x − centre)·gain + offset, least, most). The centre is a number of the export's
/// precision, so the subtraction is exact near it however large it is; `offset` makes up the rest.
/// A column without a number gives 0.
struct Centring {
  double centre = 0;
  double gain = 1;
  double offset = 0;
  double least = 0;
  double most = 0;

  static Centring of(const InputColumn& column, ExportPrecision precision) {
    if (!column.has_number()) return {};
    const double centre = precision.nearest(column.centre);
    const double a = (column.hold_low - column.centre) * column.gain;
    const double b = (column.hold_high - column.centre) * column.gain;
    return {centre, column.gain, (centre - column.centre) * column.gain, std::min(a, b),
            std::max(a, b)};
  }
};

/// An activation as outer·tanh(inner·n) + shift, unless it is the rectifier.
struct ActivationForm {
  bool squareplus = false;
  double inner = 1;
  double outer = 1;
  double shift = 0;

  static ActivationForm of(const Architecture& architecture) {
    const ActivationTable& table = find_activation(architecture.activation().name);
    if (table.name == Squareplus::name) return {.squareplus = true};
    return {false, table.name == Tanh::name ? 1 : 0.5, (table.high - table.low) / 2,
            (table.high + table.low) / 2};
  }
};

inline std::string describe_rounding(double error) {
  return concat(std::setprecision(2), "single precision changes this model by up to ", error,
                " of the spread of its target");
}

/// Throws unless the model can be exported. Returns the error that its precision brings.
inline double check_export(const ModelParts& parts, ExportPrecision precision, double level,
                           double tolerance) {
  check(parts);
  IntervalRule{}.multiplier(level);  // checks the level even where no interval uses it
  if (!precision.single) return 0;
  for (const ClassLabel& label : parts.encoding.classes) {
    require(std::abs(label.value) <= 0x1p24, "the class label ", label.name,
            " is too large for single precision");
  }
  const double error = single_precision_error(parts, level);
  require(error <= tolerance, describe_rounding(error), ", and the tolerance is ", tolerance,
          ": export it in double, or raise the tolerance");
  return error;
}

}  // namespace detail
}  // namespace accrete
