#include "support/fixtures.hpp"

TEST_CASE("errors match their definitions") {
  const TableOf<double> x = random_table(150, 3, 1);
  const TableOf<double> y = random_table(150, 2, 2);
  const Vector w = random_vector(150, 3).cwiseAbs();
  const Dataset data{x, y, w};
  const auto net = make_mlp(data, {.hidden = {4}}, UniformRandom{});
  const TableOf<double> squares = (net.predict(x) - y).cwiseAbs2();
  const Vector by_output = squares.transpose().lazyProduct(w) / w.sum();
  CHECK(largest_difference(mse_by_output(net, data), by_output) < 1e-13);
  CHECK(largest_difference(mse_by_pattern(net, data), Vector(squares.rowwise().mean())) < 1e-13);
  CHECK(mse(net, data) == Approx(by_output.mean()).epsilon(1e-13));
}
