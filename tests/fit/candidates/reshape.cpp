#include "accrete/fit/candidates/reshape.hpp"

#include "accrete/fit/teaching/teach.hpp"
#include "support/fixtures.hpp"

TEST_CASE("a reshaped network computes what it did") {
  const Topology topology = GENERATE(Topology{}, Topology{{4, 3}}, Topology{{5}, false});
  Network network{{3, topology, 2, activation_table<Tanh>}, {}};
  network.weights = random_table(network.architecture.size(), 1, 1);
  const Matrix x = random_table(5, 9, 2);
  const Panel<const double> own = detail::panel(x).slice(0, 3);
  const Matrix y = detail::outputs_of(network, own);
  CHECK(detail::outputs_of(detail::with_more_inputs(network, 5), detail::panel(x)).isApprox(y));
  CHECK(detail::outputs_of(detail::with_outputs(network, {1}), own).isApprox(y.row(1)));
  const Matrix mix = random_table(2, 4, 3);
  const Matrix mixed = (mix.transpose() * y).array() + 1;
  CHECK(detail::outputs_of(detail::with_mixed_outputs(network, mix, Vector::Ones(4)), own)
            .isApprox(mixed));
}
