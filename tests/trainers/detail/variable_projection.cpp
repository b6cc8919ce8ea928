#include "support/fixtures.hpp"

TEST_CASE("near an exact fit, Levenberg-Marquardt's steps converge in a handful") {
  const TableOf<double> x = random_table(200, 3, 1);
  const auto net = make_mlp(smooth_data(5, 3, 2), {.hidden = {3}}, UniformRandom{.range = 1});
  Objective objective(problem_of(net, Dataset{x, net.predict(x)}));
  detail::VariableProjection method(1e-9, 0.1, objective, 200);
  Point point{net.weights() + random_vector(net.weights().size(), 2, 0.01)};
  detail::take_steps(method, point, 6);
  CHECK(largest_difference(point.weights, net.weights()) < 1e-9);
}
