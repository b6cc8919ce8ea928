#include "accrete/objective/masked_error.hpp"

#include "support/fixtures.hpp"

TEST_CASE("a masked cell adds nothing, and a pull adds its square") {
  const Dataset<double> data = smooth_data(37, 3, 2);
  Network network = make_mlp(data, {.hidden = {4}}, UniformRandom{}).network();
  const Vector anchor = random_vector(network.weights.size(), 5);
  TableOf<double> y = data.y();
  TableOf<double> errors = Mlp<double>(network).predict(data.x()) - y;
  for (const Index p : {0, 9, 36}) {
    y(p, p % 2) = detail::MaskedSquaredError::absent;
    errors(p, p % 2) = 0;
  }
  Objective objective({.architecture = network.architecture,
                       .rows = Dataset<double>(data.x(), y).source(),
                       .loss = &detail::loss_table<detail::MaskedSquaredError>,
                       .penalty = Penalty::towards(anchor, 0.3)});
  Vector gradient;
  CHECK(objective.gradient(network.weights, gradient) ==
        Approx(errors.cwiseAbs2().mean() + 0.3 * (network.weights - anchor).squaredNorm()));
  const auto cost = [&](const Vector& weights) {
    return Vector::Constant(1, objective.cost(weights));
  };
  CHECK(largest_difference(gradient.transpose(), differences(cost, network.weights)) < 1e-8);
}
