#pragma once

#include <accrete/core/random.hpp>
#include <cmath>

/// Rows of uniform inputs of unit variance, with targets that are smooth in a few of them, and
/// noise.
template <accrete::Real T>
struct Synthetic {
  accrete::TableOf<T> x;
  accrete::TableOf<T> y;

  Synthetic(accrete::Index rows, accrete::Index inputs, accrete::Index outputs,
            std::uint64_t seed = 1)
      : x(rows, inputs), y(rows, outputs) {
    accrete::Random random(seed);
    const auto noise = [&] { return 3.4641 * (random.uniform() - 0.5); };
    for (accrete::Index k = 0; k < x.size(); ++k) x.data()[k] = static_cast<T>(noise());
    for (accrete::Index m = 0; m < outputs; ++m) {
      for (accrete::Index p = 0; p < rows; ++p) {
        const auto at = [&](accrete::Index i) { return double{x(p, (m + i) % inputs)}; };
        y(p, m) = static_cast<T>(std::sin(2 * at(0) + at(1)) + at(2) * at(3) / 2 + 0.1 * noise());
      }
    }
  }
};
