#include "support/fixtures.hpp"

TEST_CASE("near an exact fit, the units' factors undo a change of each") {
  const TableOf<double> x = random_table(200, 3, 1);
  const auto net = make_mlp(smooth_data(5, 3, 2), {.hidden = {3}}, UniformRandom{.range = 1});
  const Problem problem = problem_of(net, Dataset{x, net.predict(x)});
  Vector direction = zeros(net.weights().size());
  direction.head(12) = random_vector(12, 2);
  Vector weights = net.weights();
  for (Index j = 0; j < 3; ++j)
    weights.segment(4 * j, 4) += 1e-5 * (j + 1) * direction.segment(4 * j, 4);
  Vector gradient;
  Objective(problem).gradient(weights, gradient);
  UnitFactors(problem).scale(weights, gradient, direction);
  CHECK(largest_difference(weights + direction, net.weights()) < 1e-7);
}
