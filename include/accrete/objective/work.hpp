#pragma once

// Estimates of the time that passes and steps take.

#include <cmath>

#include "accrete/objective/gauss_newton.hpp"

/// What things cost, counted from shapes alone so that plans made with it repeat on any machine.
/// The unit is about a nanosecond of one core with 512-bit vectors.
namespace accrete::detail::work {

/// The gradient of one row, in float.
inline double gradient(const Architecture& net) {
  double units = 0;
  for (const Layer& layer : net.layers()) units += static_cast<double>(layer.units);
  return (3 * static_cast<double>(net.size()) + 25 * units + 150) / 130;
}

/// One dense quasi-Newton step in float, line search included.
inline double quasi_newton(const Architecture& net, Index rows) {
  const auto size = static_cast<double>(net.size());
  return 1.2 * static_cast<double>(rows) * gradient(net) + 0.04 * size * size + 2000;
}

/// What a row's gradient costs, in plain ones: two more for each output that has slopes.
inline Index sweeps(const RowSource& rows) {
  return 1 + 2 * std::min(rows.outputs(), std::ssize(rows.slopes()));
}

/// One Gauss-Newton model, and the inverse of its factor.
inline double gauss_newton(const Architecture& net, Index rows) {
  const auto hidden = static_cast<double>(net.output().offset);
  const auto outputs = static_cast<double>(net.output().size());
  return static_cast<double>(rows) * (GaussNewton::work_per_row(net) / 45 + 30) +
         hidden * hidden * ((hidden + 3 * outputs) / 100 + 2);
}

}  // namespace accrete::detail::work
