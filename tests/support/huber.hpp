#pragma once

#include <accrete/objective/losses.hpp>

/// A loss as a user writes one, with no trait but `quadratic`: e² up to |e| = 1, then 2·|e| − 1.
struct Huber {
  static constexpr bool quadratic = false;

  template <accrete::Real T>
  static double evaluate(accrete::Signals<T>& block) {
    using P = accrete::Pack<T>;
    const accrete::Panel<T> y = block.outputs();
    const accrete::Panel<T> deltas = block.deltas(block.depth());
    const auto slope = [](P output, P t, P w) { return w * clamp(output - t, -1, 1); };
    const auto span = [](P output, P t) { return 2 * (output - t) - clamp(output - t, -1, 1); };
    map(deltas, slope, y, block.targets(), block.weight().repeated(y.rows));
    map(y, span, y, block.targets());
    return accrete::sum_of_products<T>(deltas, y);
  }

  /// That of the squared error, which bounds it.
  static double curvature(accrete::Signals<double>& block) {
    return accrete::SquaredError::curvature(block);
  }
};
