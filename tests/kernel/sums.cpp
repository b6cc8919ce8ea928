#include "support/fixtures.hpp"

TEST_CASE("sums of outer products are right for thin and wide matrices") {
  const Index size = GENERATE(2, 7, 31);
  const Matrix a = random_table(size, 45, 1);
  const Buffer<double> block = to_buffer(panel(a));
  const SumLayout layout{{{size, size}, {size, size}}, 1};
  Sums<double> sums(layout);
  Vector total = zeros(layout.size());
  for (int round = 0; round < 2; ++round) {
    sums.add(0, block.view(), block.view());
    sums.add_upper(1, block.view(), block.view());
    sums.scalar(0) += 3;
    sums.move_into(total.data());
  }
  const Matrix expected = 2 * product(panel(a), panel(a).transposed());
  CHECK(largest_difference(Matrix::Map(total.data(), size, size), expected) < 1e-12);
  const Matrix error = Matrix::Map(total.data() + layout.offset(1), size, size) - expected;
  CHECK(Matrix(error.triangularView<Eigen::Upper>()).isZero(1e-12));
  CHECK(total[layout.offset(2)] == 6);
}

TEST_CASE("sums ignore the padding, which a caller with narrower packs leaves as it was") {
  const Index count = GENERATE(1, 3, 21);
  const Matrix a = random_table(3, 32, 1);
  const Buffer<double> block = to_buffer(panel(a));
  Sums<double> sums({{{3, 3}}});
  sums.add(0, block.view().columns(0, count), block.view().columns(0, count));
  Matrix total = zeros(3, 3);
  sums.move_into(total.data());
  CHECK(largest_difference(total, a.leftCols(count) * a.leftCols(count).transpose()) < 1e-12);
}
