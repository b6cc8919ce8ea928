#include "support/fixtures.hpp"

TEST_CASE("the line search meets the Wolfe conditions from steps far too short or long") {
  const auto data = smooth_data(50, 2, 1);
  const auto net = make_mlp(data, {.hidden = {3}}, UniformRandom{});
  Objective objective(problem_of(net, data));
  detail::Descent descent(objective);
  Point point{net.weights()};
  descent.begin(point);
  const double before = point.cost;
  const Vector direction = -GENERATE(1e-4, 0.3, 1e4) * descent.gradient();
  const double slope = dot(descent.gradient(), direction);
  CHECK(detail::wolfe_search(descent, point, -direction) == 0);
  const double factor = detail::wolfe_search(descent, point, direction);
  Vector gradient;
  CHECK(objective.gradient(net.weights() + factor * direction, gradient) <
        before + 1e-4 * factor * slope);
  CHECK(dot(gradient, direction) >= 0.9 * slope);
}
