#include "support/fixtures.hpp"

TEST_CASE("a descent moves only to a better point, halving its step to find one") {
  // cost = (threshold − 1)²
  const Mlp<double> net(1, {}, 1);
  Objective objective(problem_of(net, Dataset<double>{zeros(4), filled(4, 1)}));
  detail::Descent descent(objective);
  Point point{net.weights()};
  descent.begin(point);
  CHECK(descent.reduce_until_better(point, -1, Vector::Unit(2, 1)) == 0);
  CHECK(point.weights.isZero(0));
  CHECK(descent.reduce_until_better(point, 12, Vector::Unit(2, 1)) == 1.5);
  CHECK(point.cost == 0.25);
  CHECK(descent.gradient()[1] == 1);
}
