#include "support/fixtures.hpp"

TEST_CASE("moving axes make the sums diagonal, and stay orthonormal where those are singular") {
  // Seven dimensions, of which the vectors fill four, with very different spreads.
  const MatrixOf<float> x = random_table<float>(200, 4, 1) *
                            Eigen::Vector4f(8, 4, 2, 1).asDiagonal() * random_table<float>(4, 7, 2);
  Buffer<float> vectors(200, 7);
  as_matrix(vectors.view()) = x;
  MovingAxes axes(7);
  axes.update();
  CHECK(as_matrix(axes.rows()).isIdentity());
  axes.observe(vectors.view(), 0.9);
  for (int round = 0; round < 40; ++round) axes.update();
  const MatrixOf<float> q = as_matrix(axes.rows());
  CHECK((q * as_matrix(axes.columns())).isIdentity(1e-5F));
  const MatrixOf<float> turned = q * x.transpose() * x * q.transpose();
  CHECK(turned.isDiagonal(1e-4F));
}
