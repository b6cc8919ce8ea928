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

TEST_CASE("an entry of a product has the same bits whatever is computed beside it") {
  const Matrix a = random_table(13, 200, 1);
  const Matrix b = random_table(200, 57, 2);
  CHECK(product(panel(a).row(8), panel(b).columns(50, 1))(0, 0) ==
        product(panel(a), panel(b))(8, 50));
}

TEMPLATE_TEST_CASE("transposes are right across the edges of packs", "", float, double) {
  const MatrixOf<TestType> m = random_table<TestType>(GENERATE(1, 16, 19), GENERATE(3, 33), 1);
  Buffer<TestType> from(m.rows(), m.cols());
  Buffer<TestType> to(m.cols(), m.rows());
  as_matrix(from.view()) = m;
  transpose<TestType>(from.view(), to.view());
  CHECK(as_matrix(to.view()) == m.transpose());
}
