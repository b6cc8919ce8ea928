#pragma once

#include <accrete/objective/losses.hpp>

/// A loss as a user writes one, with no trait but `quadratic`: e² up to |e| = 1, then 2·|e| − 1.
struct Huber {
  static constexpr bool quadratic = false;

  template <accrete::Real T>
  static double evaluate(accrete::Signals<T>& block) {
    using P = accrete::Pack<T>;
    const accrete::Panel<T> deltas = block.deltas(block.depth());
    P loss = 0;
    for (accrete::Index m = 0; m < deltas.rows; ++m) {
      for (accrete::Index p = 0; p < deltas.cols; p += P::lanes) {
        const P error = P::load(block.outputs()[m] + p) - P::load(block.targets()[m] + p);
        const P held = clamp(error, -1, 1);
        const P delta = P::load(block.weight()[0] + p) * held;
        delta.store(deltas[m] + p);
        loss = loss + delta * (2 * error - held);
      }
    }
    return loss.sum();
  }

  /// That of the squared error, which bounds it.
  static double curvature(accrete::Signals<double>& block) {
    return accrete::SquaredError::curvature(block);
  }
};
