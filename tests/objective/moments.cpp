#include "support/fixtures.hpp"

TEST_CASE("moments keep their digits, however unlike the rest the first rows are") {
  const Index rows = 2000;
  const TableOf<double> noise = random_table(rows, 2, 1);
  TableOf<double> x(rows, 3);
  x << noise.col(0).array() + 1e9, noise.col(1), Vector::Constant(rows, 0.1);
  Vector weights = random_vector(rows, 2).cwiseAbs();
  weights.head(300).setConstant(GENERATE(0.0, 1e-20, 1.0));
  x.col(1).head(300).array() += 1e8;

  const Moments found = input_moments(Dataset{x, noise, weights}.source(), Order::covariances);
  const Vector shares = weights / weights.sum();
  TableOf<double> centred = x.rowwise() - x.row(rows - 1);
  const Eigen::RowVectorXd offset = shares.transpose().lazyProduct(centred);
  centred.rowwise() -= offset;
  for (const Index i : {0, 1}) {
    CHECK(found.mean[i] == Approx(x(rows - 1, i) + offset[i]).epsilon(1e-13).margin(1e-12));
    CHECK(found.variance[i] == Approx(shares.dot(centred.col(i).cwiseAbs2())).epsilon(1e-10));
  }
  CHECK(found.covariance(0, 1) ==
        Approx(shares.dot(centred.col(0).cwiseProduct(centred.col(1)))).epsilon(1e-7));
  CHECK(found.variance[2] == 0);
}
