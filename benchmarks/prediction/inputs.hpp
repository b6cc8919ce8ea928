#pragma once

#include <accrete/core/random.hpp>
#include <algorithm>

/// Eight inputs between −1 and 1. Row-major, the only order that the peers take.
inline accrete::MatrixOf<float> random_inputs(accrete::Index rows) {
  accrete::Random random(1);
  accrete::MatrixOf<float> x(rows, 8);
  std::generate_n(x.data(), x.size(), [&] { return static_cast<float>(2 * random.uniform() - 1); });
  return x;
}
