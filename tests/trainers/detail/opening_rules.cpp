#include "support/fixtures.hpp"

TEST_CASE(
    "a classifier opens at the cost of a network that ignores its inputs, or if it is fresh") {
  const auto data = class_data(1800);
  const auto net = make_mlp(data, {.hidden = {3}}, UniformRandom{});
  Problem problem = problem_of(net, data);
  problem.loss = &loss_table<CrossEntropy>;
  const double untrained = Objective(problem).cost(zeros(net.weights().size()));
  CHECK(detail::opens_with_batches(problem, {net.weights(), untrained}));
  CHECK_FALSE(detail::opens_with_batches(problem, {net.weights(), 0.95 * untrained}));
  // Where classes are uneven, thresholds alone do better than that.
  CHECK(detail::opens_with_batches(problem,
                                   {make_mlp(data, {.hidden = {3}}).weights(), 0.5 * untrained}));
}

TEST_CASE("the opening is bounded, longer for large networks, and gentler for wide units") {
  const Architecture small(9, {.hidden = {9}}, 1, activation_table<Tanh>);
  const Architecture large = small.with({.hidden = {60, 60}});
  CHECK(detail::opening_visits(large, 5000) > detail::opening_visits(small, 5000));
  CHECK(detail::opening_visits(small, 10'000'000) == detail::opening_visits(small, 100'000'000));
  CHECK(detail::opening_rate(400, true) ==
        Approx(detail::opening_rate(200, true) / 2).epsilon(0.02));
  CHECK(detail::opening_pace(1, 1) < detail::opening_pace(50, 1));
  CHECK(detail::opening_pace(50, 0) == 0);
  CHECK(detail::steps_between_axes(small.with({.hidden = {200}}), 256) >
        detail::steps_between_axes(small, 256));
}
