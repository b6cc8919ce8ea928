#include "support/fixtures.hpp"

TEST_CASE("the default layer-by-layer method learns XOR from small weights") {
  const auto data = problems::exclusive_or();
  auto net = make_mlp<Bipolar>(data, {.hidden = {3}, .bypass = false}, UniformRandom{});
  CHECK(train(net, data, LayerByLayer{}).mse < 1e-6);
}
