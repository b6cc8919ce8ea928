#include "support/fixtures.hpp"

TEST_CASE("reordered and new units change nothing, and a dropped one is as if silent") {
  const auto data = smooth_data(20, 3, 2);
  auto net = make_mlp(data, {.hidden = {4, 3}}, UniformRandom{});
  const auto outputs = [&](const Network& network) {
    return Mlp<double>(network).predict(data.x());
  };
  const Network whole = net.network();
  CHECK(largest_difference(outputs(with_units(whole, {2, new_unit, 0, 1})), outputs(whole)) <
        1e-14);
  CHECK(largest_difference(outputs(with_more_units(whole, 2)), outputs(whole)) < 1e-14);
  net.layer(2).rightCols(1).setZero();
  CHECK(largest_difference(outputs(with_units(whole, {0, 1})), net.predict(data.x())) < 1e-14);
}
