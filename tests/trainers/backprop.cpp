#include "support/fixtures.hpp"

TEST_CASE("on a linear network backpropagation is the delta rule") {
  const auto data = smooth_data(20, 2, 2);
  const bool per_pattern = GENERATE(false, true);
  Mlp<double> net(2, {}, 2);
  train(net, data, Backprop{0.01, per_pattern}, {.max_iterations = 1});
  Matrix expected = zeros(2, 3);
  for (Index p = 0; p < 20; ++p) {
    const Eigen::Vector3d basis(data.x()(p, 0), data.x()(p, 1), 1);
    Vector error = data.y().row(p);
    if (per_pattern) error -= expected.lazyProduct(basis);
    expected += 0.01 * error.lazyProduct(basis.transpose());
  }
  CHECK(largest_difference(net.layer(0), expected) < 1e-14);
}
