#include "support/fixtures.hpp"

TEST_CASE("a network takes its shape from the data and its weights from the seed") {
  const auto data = smooth_data<float>(20, 3, 2);
  const auto made = [&](std::uint64_t seed) {
    return make_mlp(data, {.hidden = {4}}, UniformRandom{.range = 0.1, .seed = seed}).weights();
  };
  CHECK(made(1).size() == 4 * 4 + 2 * 8);
  CHECK(made(1).cwiseAbs().maxCoeff() <= 0.1F);
  CHECK(made(1).cwiseAbs().minCoeff() > 0);
  CHECK(same_bits(made(1), made(1)));
  CHECK_FALSE(same_bits(made(1), made(2)));
}
