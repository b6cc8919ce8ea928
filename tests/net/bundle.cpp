#include "support/fixtures.hpp"

TEST_CASE("a bundle gives each network's outputs and derivatives") {
  const Index count = GENERATE(1, 11);
  const Vector x = random_vector(9, 1);
  for (const Topology& topology : topologies()) {
    const Architecture shape(9, topology, 2, activation_table<Logistic>);
    std::vector<Network> networks;
    for (Index k = 0; k < count; ++k)
      networks.push_back({shape, random_vector(shape.size(), k + 2)});
    Bundle<double> bundle(networks);
    const Matrix outputs = to_matrix(bundle.forward(x.data()));
    Buffer<double> slopes(count, 9);
    bundle.backward(1, slopes.view());
    for (Index k = 0; k < count; ++k) {
      const auto reference = [&](const Vector& at) { return reference_outputs(networks[k], at); };
      CHECK(largest_difference(outputs.row(k).transpose(), reference(x)) < 1e-12);
      CHECK(largest_difference(as_matrix(slopes.view()).row(k), differences(reference, x).row(1)) <
            1e-8);
    }
  }
}
