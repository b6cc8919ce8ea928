#include "support/fixtures.hpp"

TEST_CASE("pruning gives each size its least-squares outputs and true errors") {
  const auto data = smooth_data(200, 3, 2, 1, true);
  const auto held_out = smooth_data(90, 3, 2, 5);
  auto net = make_mlp(data, {.hidden = {7}, .bypass = GENERATE(false, true)});
  net.layer(0).row(1) = net.layer(0).row(4);
  const auto family = prune(net, data, held_out);
  REQUIRE(family.members.size() == 7);
  for (const auto& member : family) {
    auto solved = member.net;
    CHECK(member.mse == Approx(train(solved, data, Owo{}).mse).epsilon(1e-9));
    CHECK(*member.validation_mse == Approx(mse(member.net, held_out)).epsilon(1e-9));
  }
  CHECK(family.members[6].mse == Approx(family.members[5].mse).epsilon(1e-9));
  for (Index unit = 0; unit < 7; ++unit) {
    Mlp<double> alone(with_units(net.network(), {unit}));
    CHECK(train(alone, data, Owo{}).mse >= family.members[0].mse * (1 - 1e-9));
  }
}
