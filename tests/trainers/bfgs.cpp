#include "support/fixtures.hpp"

TEST_CASE("BFGS finds the least-squares line, in either precision") {
  const auto data = smooth_data(60, 6, 2);
  auto net = make_mlp(data, {}, UniformRandom{});
  const double least = solved_mse(net.network(), data);
  const Bfgs trainer{.precision = GENERATE(Precision::single, Precision::full)};
  CHECK(train(net, data, trainer, {.max_iterations = 14}).mse == Approx(least).epsilon(1e-6));
}
