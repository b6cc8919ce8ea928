#include "support/fixtures.hpp"

TEST_CASE("Lbfgs takes memory only for the steps that it has made") {
  const auto data = smooth_data(50, 2, 1);
  const auto weights_with = [&](Index memory) {
    auto net = make_mlp(data, {.hidden = {4}});
    train(net, data, Lbfgs{.memory = memory}, {.max_iterations = 30});
    return net.weights();
  };
  CHECK(same_bits(weights_with(std::numeric_limits<Index>::max()), weights_with(30)));
  CHECK_FALSE(same_bits(weights_with(5), weights_with(30)));
  CHECK_THROWS_WITH(weights_with(0), mentions("memory"));
}
