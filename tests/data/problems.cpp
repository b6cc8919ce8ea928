#include "support/fixtures.hpp"

TEST_CASE("fm has its documented variance and no linear part") {
  const auto data = problems::fm();
  auto linear = make_mlp(data, {});
  const Report report = train(linear, data, Owo{});
  CHECK(report.initial_mse == Approx(0.49728).margin(1e-5));
  CHECK(report.mse == Approx(0.49726).margin(1e-5));
}
