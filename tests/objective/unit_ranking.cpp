#include "support/fixtures.hpp"

TEST_CASE("each unit in the ranking is the best that could be added to those before it") {
  const auto data = smooth_data(100, 3, 2);
  const auto net = make_mlp(data, {.hidden = {7}});
  BasisSums sums(problem_of(net, data));
  sums.accumulate(net.weights());
  std::vector<Index> taken = {0};
  for (const Index unit : rank_units(sums, net.architecture().output(), 1, 3)) {
    taken.push_back(unit);
    const double error = solved_mse(with_units(net.network(), taken), data);
    std::vector<Index> other = taken;
    for (other.back() = 0; other.back() < 7; ++other.back())
      CHECK(solved_mse(with_units(net.network(), other), data) >= error * (1 - 1e-9));
  }
  CHECK(taken.size() == 4);
}
