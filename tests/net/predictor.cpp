#include "support/fixtures.hpp"

TEST_CASE("a predictor keeps the weights that it was made with, at any width") {
  const auto data = smooth_data(1, 3, 1);
  auto net = make_mlp(data, {.hidden = {GENERATE(1, 8, 33, 70), 9}}, UniformRandom{});
  const Vector x = data.x().transpose();
  const double expected = reference_outputs(net.network(), x)[0];
  Predictor predictor(net);
  net.layer(0).setZero();
  double y = 0;
  predictor(x.data(), &y);
  CHECK(y == Approx(expected).epsilon(1e-12));
}
