#include "support/fixtures.hpp"

TEST_CASE("a folded network has the same residuals on the rows as they were") {
  const auto data = smooth_data(30, 3, 2);
  const AffineMap affine = random_affine_map();
  const Dataset<double> changed(mapped(data.source(), affine));
  for (const Topology& topology : topologies()) {
    const auto net = make_mlp(changed, topology, UniformRandom{});
    const Mlp<double> folded(fold(net.network(), affine));
    const TableOf<double> residuals = folded.predict(data.x()) - data.y();
    CHECK(largest_difference(residuals * affine.target_scale.asDiagonal(),
                             TableOf<double>(net.predict(changed.x()) - changed.y())) < 1e-12);
  }
}
