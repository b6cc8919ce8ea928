#include "support/fixtures.hpp"

TEST_CASE("products match the triple loop for every edge of the tile") {
  const Index rows = GENERATE(1, 5, 6, 13);
  const Index depth = GENERATE(0, 1, 170);
  const Index cols = GENERATE(1, 9, 57);
  const Matrix a = random_table(depth, rows, 1);
  const Matrix b = random_table(depth, cols, 2);
  Matrix expected = zeros(rows, cols);
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < cols; ++j) {
      for (Index k = 0; k < depth; ++k) expected(i, j) += a(k, i) * b(k, j);
    }
  }
  CHECK(largest_difference(product(panel(a).transposed(), panel(b)), expected) < 1e-12);
}

TEST_CASE("SplitMix64 gives its published sequence") {
  Random random(1);
  CHECK(random.uniform() == 0.5665615751722809);
  CHECK(random.uniform() == 0.7457817572627011);
}
