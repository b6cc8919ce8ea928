#include "support/fixtures.hpp"

TEST_CASE("views of a panel are Eigen's blocks") {
  const Matrix m = random_table(5, 7, 1);
  CHECK(to_matrix(panel(m).slice(1, 3).columns(2, 4).transposed()) ==
        m.block(1, 2, 3, 4).transpose());
  CHECK(to_matrix(panel(m).row(2).repeated(3)) == m.row(2).replicate(3, 1));
  CHECK(as_matrix(panel(m).columns(2, 4)) == m.middleCols(2, 4));
}

TEST_CASE("element-wise kernels match Eigen, and a buffer's padding adds nothing") {
  const Matrix m = random_table(3, GENERATE(1, 13, 64), 1);
  Buffer<double> a = to_buffer(panel(m));
  Buffer<double> energies(1, m.cols());
  column_energies(a.view(), energies.view());
  CHECK(largest_difference(as_matrix(energies.view()), m.colwise().squaredNorm()) < 1e-13);
  CHECK(sum_of_products<double>(a.view(), a.view()) == Approx(m.squaredNorm()));
  multiply_elements(a.view(), a.view(), energies.view());
  CHECK(largest_difference(as_matrix(a.view()), m * m.colwise().squaredNorm().asDiagonal()) <
        1e-12);
}
