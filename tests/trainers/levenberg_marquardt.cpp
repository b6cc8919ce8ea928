#include "support/fixtures.hpp"

TEST_CASE("Levenberg-Marquardt recovers from a singular system") {
  const auto data = problems::sine();
  // The larger network is solved in the space of the values.
  auto net = make_mlp(data, {.hidden = {GENERATE(20, 300)}});
  net.layer(0).row(1) = net.layer(0).row(0);
  CHECK(train(net, data, LevenbergMarquardt{.damping = 1e-30}).mse < 1e-12);
}

TEST_CASE("Levenberg-Marquardt fits closely without huge output weights", "[long]") {
  const auto data = problems::fm(0, 256);
  std::vector<double> errors;
  std::vector<double> sizes;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    auto net = make_mlp(data, {.hidden = {20}, .bypass = false}, NetControl{.seed = seed});
    errors.push_back(train(net, data, LevenbergMarquardt{}, {.max_iterations = 100}).mse);
    sizes.push_back(net.layer(1).norm());
  }
  CHECK(median(errors) < 2e-6);
  CHECK(median(sizes) < 200);
}

TEST_CASE("Levenberg-Marquardt parts identical units", "[long]") {
  const TableOf<double> x = random_table(20, 1, 1);
  const TableOf<double> y = (2 * x).array().sin();
  const Dataset data{x, y};
  auto net = make_mlp(data, {.hidden = {GENERATE(20, 300)}});
  net.layer(1).setZero();  // net control's units for one input are now alike in all
  CHECK(train(net, data, LevenbergMarquardt{}, {.max_iterations = 300}).mse < 1e-12);
}
