#include "support/fixtures.hpp"

TEST_CASE("new units change no output, and the best of a pool has more to offer") {
  const auto data = problems::fm(0, 256);
  const auto net = make_mlp(data, {.hidden = {2}}, UniformRandom{});
  const auto widened = [&](Index pool) {
    Random random(1);
    return add_units(net.network(), data.source(), 2, pool, NetControl{}, random, 1);
  };
  const Mlp<double> chosen(widened(64));
  CHECK(chosen.hidden() == std::vector<Index>{4});
  CHECK(largest_difference(chosen.predict(data.x()), net.predict(data.x())) < 1e-14);
  CHECK(solved_mse(chosen.network(), data) < solved_mse(widened(1), data));
}
