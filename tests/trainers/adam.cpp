#include "support/fixtures.hpp"

TEST_CASE("Adam's first step moves each weight downhill by the scheduled rate") {
  const auto data = smooth_data(50, 2, 1);
  const auto net = make_mlp(data, {.hidden = {3}}, UniformRandom{});
  Objective objective(problem_of(net, data));
  Vector weights = net.weights();
  Vector gradient;
  objective.gradient(weights, gradient);
  // The one step of a schedule lies half-way along the cosine.
  Adam::State({.rate = 0.2}, objective).run(weights, 1, 1);
  CHECK(largest_difference(weights, net.weights() - 0.1 * gradient.cwiseSign()) < 1e-10);
}

TEST_CASE("Adam ends with its schedule") {
  const auto data = smooth_data(50, 2, 1);
  auto net = make_mlp(data, {.hidden = {3}});
  const Report report = train(net, data, Adam{.epochs = 7});
  CHECK(report.iterations == 7);
  CHECK(report.stop == Stop::converged);
}
