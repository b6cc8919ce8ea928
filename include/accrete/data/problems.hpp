#pragma once

// The problems of the published experiments.

#include <cmath>
#include <numbers>

#include "accrete/data/dataset.hpp"

namespace accrete::problems {

/// Demodulate an FM signal from five samples (Manry's laboratory). The customary training set
/// is samples 0 to 1023, and the test set the next 1024.
template <Real Scalar = double>
Dataset<Scalar> fm(Index first = 0, Index count = 1024) {
  const auto phase = [](double frequency, Index m) {
    return 2 * std::numbers::pi * frequency * static_cast<double>(m);
  };
  constexpr double carrier = 0.1012878;
  constexpr double message = 0.01106328;
  TableOf<Scalar> x(count, 5);
  TableOf<Scalar> y(count, 1);
  for (Index p = 0; p < count; ++p) {
    for (Index i = 0; i < 5; ++i) {
      const Index m = first + p + i - 2;
      x(p, i) =
          static_cast<Scalar>(0.5 * std::cos(phase(carrier, m) + 5 * std::sin(phase(message, m))));
    }
    y(p, 0) = static_cast<Scalar>(std::cos(phase(message, first + p)));
  }
  return {std::move(x), std::move(y)};
}

/// Eleven points of half a sine wave (Li et al. 2005, with their 3.14 for π).
template <Real Scalar = double>
Dataset<Scalar> sine() {
  TableOf<Scalar> x(11, 1);
  TableOf<Scalar> y(11, 1);
  for (Index p = 0; p < 11; ++p) {
    const double input = -2 + 0.4 * static_cast<double>(p);
    x(p, 0) = static_cast<Scalar>(input);
    y(p, 0) = static_cast<Scalar>(std::sin(3.14 * input / 4));
  }
  return {std::move(x), std::move(y)};
}

/// Exclusive or, with true coded as 1 and false as `off`.
template <Real Scalar = double>
Dataset<Scalar> exclusive_or(std::type_identity_t<Scalar> off = 0) {
  TableOf<Scalar> x(4, 2);
  TableOf<Scalar> y(4, 1);
  for (Index p = 0; p < 4; ++p) {
    x(p, 0) = p / 2 == 1 ? 1 : off;
    x(p, 1) = p % 2 == 1 ? 1 : off;
    y(p, 0) = p / 2 != p % 2 ? 1 : off;
  }
  return {std::move(x), std::move(y)};
}

}  // namespace accrete::problems
