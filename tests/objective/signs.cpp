#include "support/fixtures.hpp"

TEST_CASE("any roots give a network that keeps its trends, and the gradient is by those roots") {
  const Dataset<double> data = smooth_data(30, 3, 2);
  for (const Topology& topology : topologies()) {
    const auto net = make_mlp(data, topology, UniformRandom{});
    Problem problem = problem_of(net, data);
    problem.signs = {net.architecture(), {1, 0, -1}};
    const Vector roots = random_vector(net.weights().size(), 3, 0.7);
    const Network network{net.architecture(), problem.signs.weights(roots)};
    CHECK(problem.signs.hold_for(network.weights));
    CHECK_FALSE(problem.signs.hold_for(roots));
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const TableOf<double> slopes =
          differences([&](const Vector& x) { return reference_outputs(network, x); },
                      random_vector(3, seed, 3));
      CHECK(slopes.col(0).minCoeff() > -1e-9);
      CHECK(slopes.col(2).maxCoeff() < 1e-9);
    }

    Objective objective(problem);
    Vector gradient;
    objective.gradient(roots, gradient);
    const auto cost = [&](const Vector& at) { return filled(1, objective.cost(at)); };
    CHECK(largest_difference(gradient, differences(cost, roots).transpose()) < 1e-6);
  }
}
