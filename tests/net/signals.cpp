#include "support/fixtures.hpp"

TEST_CASE("the tangent is the outputs' rate of change along a direction") {
  const auto data = smooth_data(11, 3, 2);
  for (const Topology& topology : topologies()) {
    const auto net = make_mlp(data, topology, UniformRandom{});
    const Vector direction = random_vector(net.weights().size(), 2, 1e-6);
    const auto outputs = [&](const Vector& w) {
      return Mlp<double>(Network{net.architecture(), w}).predict(data.x());
    };
    Signals<double> block(net.architecture(), *data.source());
    block.load(*data.source(), {0, 11});
    block.forward(net.weights().data());
    block.tangent(net.weights().data(), direction.data());
    const TableOf<double> change =
        outputs(net.weights() + direction) - outputs(net.weights() - direction);
    CHECK(largest_difference(as_matrix(block.deltas(block.depth())).transpose(), change / 2) <
          1e-13);
    CHECK(block.total_weight() == 11);
  }
}
