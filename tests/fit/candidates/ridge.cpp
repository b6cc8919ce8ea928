#include "accrete/fit/candidates/ridge.hpp"

#include <Eigen/Cholesky>

#include "support/fixtures.hpp"

TEST_CASE("ridge regression solves its normal equations, long or wide") {
  const Index features = GENERATE(3, 30);
  const Matrix x = random_table(features, 12, 1);
  const Matrix y = random_table(1, 12, 2);
  const Matrix found =
      detail::Ridge(detail::panel(x), detail::panel(y), std::vector<double>(12, 5), 1)
          .weights({0.7});

  const Matrix centred = x.colwise() - x.rowwise().mean();
  const Matrix gram =
      centred.lazyProduct(centred.transpose()) + 0.7 * Matrix::Identity(features, features);
  const Vector slopes = gram.llt().solve(Vector(centred.lazyProduct(y.transpose())));
  CHECK(largest_difference(found.leftCols(features).transpose(), slopes) < 1e-12);
  CHECK(found(0, features) == Approx(y.mean() - slopes.dot(x.rowwise().mean())));
}

TEST_CASE("the likeliest decay is the noise over the weights' variance") {
  const Matrix x = random_table(20, 300, 1);
  Matrix y(2, 300);
  y.row(0) = random_table(1, 20, 2).lazyProduct(x) + 0.1 * random_table(1, 300, 3);
  y.row(1) = random_table(1, 300, 4);
  const std::vector<double> decays =
      detail::Ridge(detail::panel(x), detail::panel(y), std::vector<double>(300, 1), 1)
          .likeliest_decays();
  CHECK(std::abs(std::log10(decays[0] / 0.01)) < 0.7);
  CHECK(decays[1] > 1000);
}
