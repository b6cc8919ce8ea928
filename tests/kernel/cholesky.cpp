#include "support/fixtures.hpp"

TEST_CASE("Cholesky solves and inverts") {
  const Index n = GENERATE(1, 7, 24, 61);
  const Matrix root = random_table(n + 5, n, 3);
  const Matrix a = root.transpose().lazyProduct(root);
  const Cholesky factor(panel(a));
  REQUIRE(factor.rank() == n);
  CHECK(largest_difference(product(factor.upper().transposed(), factor.upper()), a) < 1e-10);

  const Vector expected = random_vector(n, 4);
  Vector x = a.lazyProduct(expected);
  factor.solve(x.data());
  CHECK(largest_difference(x, expected) < 1e-10);

  const Buffer<double> lower = factor.inverse_factor();
  const Matrix inverse = product(lower.view().transposed(), lower.view());
  CHECK(largest_difference(product(panel(inverse), panel(a)), Matrix::Identity(n, n)) < 1e-10);
}

TEST_CASE("Cholesky drops dependent variables and keeps the first of two") {
  Matrix root = random_table(50, 30, 3);
  root.col(4).setZero();
  root.col(27) = root.col(2) - 3 * root.col(25);
  const Matrix a = root.transpose().lazyProduct(root);
  const Cholesky factor(panel(a), 1e-12);
  CHECK(factor.rank() == 28);
  const Vector b = a.lazyProduct(random_vector(30, 4));
  Vector x = b;
  factor.solve(x.data());
  CHECK(x[4] == 0);
  CHECK(x[27] == 0);
  CHECK(largest_difference(Vector(a.lazyProduct(x)), b) < 1e-9);
}
