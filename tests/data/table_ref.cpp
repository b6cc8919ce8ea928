#include "support/fixtures.hpp"

TEST_CASE("a table binds without a copy where it can") {
  const Matrix m = random_table(4, 5, 1);
  const TableRef<double> block(m.rightCols(3));
  CHECK(block.data() == m.data() + 2);
  CHECK(to_matrix(block.view()) == m.rightCols(3));
  CHECK(to_matrix(TableRef<double>(2 * m).view()) == 2 * m);
  CHECK(TableRef<float>(m).view()(3, 1) == static_cast<float>(m(3, 1)));
}
