#include "support/fixtures.hpp"

TEST_CASE("the normal equations are those of the centred basis") {
  const auto data = smooth_data(300, 2, 2);
  const auto net = make_mlp(data, {}, UniformRandom{});
  BasisSums sums(problem_of(net, data));
  sums.accumulate(net.weights());
  const TableOf<double> x = data.x();
  Matrix basis(300, 3);
  basis << x.rowwise() - x.colwise().mean(), filled(300, 1);
  const Matrix residuals = data.y() - net.predict(x);
  CHECK(largest_difference(600 * sums.gram(), basis.transpose().lazyProduct(basis)) < 1e-10);
  CHECK(largest_difference(600 * sums.correlations(), residuals.transpose().lazyProduct(basis)) <
        1e-10);
  CHECK(sums.mse() == Approx(residuals.cwiseAbs2().mean()));
}
