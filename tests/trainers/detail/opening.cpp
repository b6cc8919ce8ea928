#include "support/fixtures.hpp"

TEST_CASE("the opening lowers the cost and leaves frozen units alone, as do the steps after it") {
  const auto data = smooth_data(2000, 3, 1);
  const auto net = make_mlp(data, {.hidden = {9, 5}});
  Problem problem = problem_of(net, data);
  problem.frozen = GENERATE(2, 9) * net.architecture().layer(0).fan_in();
  Objective objective(problem);
  Point point = point_at(objective, net);
  const double start = point.cost;
  Opening opening(objective, data.rows(), point.weights, 1);
  while (opening.advance(point.weights)) continue;
  const double opened = objective.cost(point.weights);
  CHECK(opened < 0.3 * start);
  QuasiNewton descent(objective,
                      opening.hand_over(dense_inverse(point.weights.size(), Precision::full)));
  CHECK(take_steps(descent, point, 100));
  CHECK(point.cost < 0.5 * opened);
  CHECK(point.weights.head(problem.frozen) == net.weights().head(problem.frozen));
}
