#include "support/fixtures.hpp"

TEST_CASE("units are ordered by the error without each") {
  const auto data = smooth_data(100, 3, 2);
  auto net = make_mlp(data, {.hidden = {5}});
  train(net, data, Owo{});
  std::vector<double> errors;
  for (const Index unit : detail::units_by_usefulness(problem_of(net, data), net.weights())) {
    std::vector<Index> others = first_indices(5);
    std::erase(others, unit);
    errors.push_back(solved_mse(with_units(net.network(), others), data));
  }
  CHECK(errors.size() == 5);
  CHECK(std::is_sorted(errors.begin(), errors.end()));
}

TEST_CASE("an escape changes the units that it should, and no others") {
  const auto data = smooth_data(100, 3, 1);
  auto net = make_mlp(data, {.hidden = {3}}, NetControl{.deviation = 30});
  Problem problem = problem_of(net, data);
  problem.frozen = 4;
  const Matrix before = net.layer(0);
  Random random(GENERATE(1, 3));
  SECTION("replacing") {
    net.set_weights(detail::replace_unit(problem, net.weights(), 1, random));
    CHECK(net.layer(0).row(1) != before.row(1));
    CHECK(net.layer(0).row(2) == before.row(2));
    CHECK(mse(net, data) == Approx(solved_mse(net.network(), data)));
  }
  SECTION("softening") {
    net.set_weights(detail::soften_units(problem, net.weights(), random));
    CHECK(net.layer(0).bottomRows(2).rowwise().norm().maxCoeff() < 4.5);
  }
  CHECK(net.layer(0).row(0) == before.row(0));
}
