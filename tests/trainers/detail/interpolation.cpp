#include "support/fixtures.hpp"

TEST_CASE("with weights to spare, a few iterations fit every value to rounding") {
  const auto data = smooth_data(40, 20, 2, 1, true);
  const Topology topology = GENERATE(Topology{{30}, false}, Topology{{24, 10}, true});
  for (const AnyTrainer& trainer : std::vector<AnyTrainer>{Automatic{}, LevenbergMarquardt{}}) {
    auto net = make_mlp(data, topology);
    const Vector start = net.weights();
    const Report report = train(net, data, trainer, {.frozen_units = 1});
    CHECK(report.stop == Stop::converged);
    CHECK(report.iterations < 60);
    CHECK(report.mse < 1e-27);
    CHECK(same_bits(Vector(net.weights().head(21)), Vector(start.head(21))));
    for (std::size_t i = 1; i < report.history.size(); ++i)
      CHECK(report.history[i].mse <= report.history[i - 1].mse);
  }
}

TEST_CASE("rows that contradict each other are fitted by their mean") {
  const TableOf<double> x = random_table(15, 30, 1).replicate(2, 1);
  TableOf<double> y = smooth_targets(x, 1);
  y.topRows(15).array() += 0.2;
  const Dataset data{x, y};
  for (const AnyTrainer& trainer :
       std::vector<AnyTrainer>{Automatic{.escapes = 3}, LevenbergMarquardt{}}) {
    auto net = make_mlp(data, {.hidden = {20}});
    CHECK(train(net, data, trainer).mse == Approx(0.01).epsilon(1e-9));
  }
}

TEST_CASE("weight decay counts even with weights to spare") {
  const auto data = smooth_data(20, 30, 1);
  auto net = make_mlp(data, {.hidden = {20}});
  train(net, data, LevenbergMarquardt{}, {.decay = {.all = 0.01}});
  Objective objective({.architecture = net.architecture(),
                       .rows = data.source(),
                       .penalty = {net.architecture(), {.all = 0.01}}});
  Vector gradient;
  objective.gradient(net.weights(), gradient);
  CHECK(gradient.norm() < 1e-4);
}

TEST_CASE("output weights that start far off do not saturate the hidden units") {
  const TableOf<double> x = random_table(30, 30, 1);
  const TableOf<double> y = smooth_targets(x, 1).array() + 1000;
  const Dataset data{x, y};
  for (const AnyTrainer& trainer : std::vector<AnyTrainer>{Automatic{}, LevenbergMarquardt{}}) {
    auto net = make_mlp(data, {.hidden = {20}}, UniformRandom{});
    CHECK(train(net, data, trainer, {.max_iterations = 30}).mse < 1e-20);
    CHECK(net.layer(0).cwiseAbs().maxCoeff() < 3);
  }
}
