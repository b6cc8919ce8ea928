#include "support/fixtures.hpp"

TEST_CASE("a layer's step has the length that its rule names") {
  // The Hessian of these rows is diag(16, 4), and at zero their summed gradient is (8, 4).
  const Dataset<double> data{Eigen::Vector4d(2, 2, -2, -2), Eigen::Vector4d(2, 2, 0, 0)};
  const auto rate_of = [&](LayerRule rule) {
    Mlp<double> net(1, {}, 1);
    train(net, data, LayerByLayer{.output = rule}, {.max_iterations = 1});
    return net.weights()[0] / 8;
  };
  CHECK(rate_of({}) == Approx(80.0 / (64 * 16 + 16 * 4)));
  CHECK(rate_of({LayerRule::Rate::fixed, 0.02}) == Approx(0.02));
  CHECK(rate_of({LayerRule::Rate::fixed, 0.02, 0.75}) == Approx(0.005));
  CHECK(rate_of({LayerRule::Rate::spectral, 1.5}) == Approx(1.5 / 16).epsilon(1e-3));
  CHECK_THROWS_WITH(rate_of({LayerRule::Rate::spectral, 2}), mentions("below 2"));
}
