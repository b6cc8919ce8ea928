#include "support/fixtures.hpp"

TEST_CASE("the solved output weights are a minimum of the penalised cost, which it foretells") {
  const auto data = smooth_data(100, 3, 2, 1, true);
  const auto net = make_mlp(data, {.hidden = {5}}, UniformRandom{});
  Problem problem = problem_of(net, data);
  problem.penalty = {net.architecture(), {.all = 0.01}};
  Vector weights = net.weights();
  OutputSolver solver(problem);
  const double estimate = solver.solve(weights);
  Vector gradient;
  CHECK(Objective(problem).gradient(weights, gradient) == Approx(estimate).epsilon(1e-10));
  CHECK(gradient.tail(net.architecture().output().size()).norm() < 1e-12);

  weights = net.weights();
  solver.damp(1e9);
  solver.solve(weights);
  CHECK(largest_difference(weights, net.weights()) < 1e-8);
}
