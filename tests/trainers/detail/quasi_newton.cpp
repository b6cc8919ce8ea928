#include "support/fixtures.hpp"

TEST_CASE("what quasi-Newton steps have learnt serves at another point") {
  const auto data = smooth_data(60, 4, 1);
  const Dataset<double> skewed(mapped(data.source(), {.input_scale = Vector::LinSpaced(4, 1, 30)}));
  const Mlp<double> net(4, {}, 1);
  Objective objective(problem_of(net, skewed));
  const double least = solved_mse(net.network(), skewed);
  detail::QuasiNewton method(objective, detail::dense_inverse(5, Precision::full));
  Point point = point_at(objective, net);
  for (int step = 0; step < 100 && point.cost > least + 1e-12; ++step) REQUIRE(method.step(point));
  point.weights.setOnes();
  method.resume(objective, point);
  const double excess = point.cost - least;
  detail::take_steps(method, point, 3);
  CHECK(point.cost - least < 1e-4 * excess);
}
