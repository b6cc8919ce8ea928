#include "support/fixtures.hpp"

TEST_CASE("every form of a problem has its cost, and the sample's first rows are fair") {
  const Dataset<double> data{zeros(1000), Vector::LinSpaced(1000, 0, 1)};
  const Mlp<double> net(1, {}, 1);
  detail::Objectives objectives(problem_of(net, data));
  const double cost = data.y().cwiseAbs2().mean();
  CHECK(objectives.all(Precision::full).cost(net.weights()) == Approx(cost).epsilon(1e-13));
  Objective& sample = objectives.sample(Precision::single);
  CHECK(sample.problem().precision == Precision::single);
  sample.use_rows({0, 100});
  CHECK(sample.cost(net.weights()) == Approx(cost).epsilon(0.05));
}
