#include "support/fixtures.hpp"

TEST_CASE("a staged descent passes float's limit, unless the problem is in float") {
  const TableOf<double> x = random_table(1000, 2, 1);
  auto net = make_mlp(smooth_data(5, 2, 1), {.hidden = {2}}, UniformRandom{.range = 1});
  Problem problem = problem_of(net, Dataset{x, net.predict(x)});
  const auto minimum = [&](Precision precision) {
    problem.precision = precision;
    detail::Objectives objectives(problem);
    detail::StagedDescent descent(objectives);
    Point point{net.weights() + random_vector(net.weights().size(), 2, 0.05)};
    descent.restart(point);
    for (int calls = 0; descent.advance(point, huge) == detail::StagedDescent::Outcome::falling;
         ++calls)
      REQUIRE(calls < 1000);
    return point.cost;
  };
  CHECK(minimum(Precision::full) < 1e-24);
  const double in_float = minimum(Precision::single);
  CHECK((in_float > 1e-20 && in_float < 1e-8));
}
