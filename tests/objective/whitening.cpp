#include "support/fixtures.hpp"

TEST_CASE("whitening keeps the cost, also with constant and dependent inputs and a penalty") {
  const double ridge = GENERATE(0.0, 0.01, 1.0);
  TableOf<double> x = random_table(200, GENERATE(5, 37), 1);
  const TableOf<double> y = 30 * smooth_targets(x, 2);
  x.col(1).setConstant(14.62);
  x.col(3) = 2 * x.col(0) - x.col(2);
  const Dataset data{x, y};
  const auto net = make_mlp(data, {.hidden = {3, 2}}, UniformRandom{.range = 0.1});
  const Problem problem{.architecture = net.architecture(),
                        .rows = data.source(),
                        .penalty = {net.architecture(), {.all = 2}}};
  const Whitening whitening(problem, ridge);
  const Vector change = random_vector(net.weights().size(), 2, 0.1);
  const double white =
      Objective(whitening.problem()).cost(whitening.whiten(net.weights()) + change);
  const double original =
      Objective(problem).cost(net.weights() + whitening.unwhiten_change(change));
  CHECK(white * whitening.cost_scale() == Approx(original).epsilon(1e-10));
}

TEST_CASE("whitened inputs have no mean and unit covariance, and targets unit size") {
  const auto data = smooth_data(200, 3, 2);
  const Dataset<double> skewed(
      mapped(data.source(), {.input_centre = filled(3, 50), .input_mix = random_table(3, 3, 2)}));
  const Dataset<double> white(
      Whitening(problem_of(Mlp<double>(3, {}, 2), skewed), 0).problem().rows);
  const Matrix z = white.x();
  CHECK(z.colwise().mean().isZero(1e-10));
  CHECK(largest_difference(z.transpose().lazyProduct(z) / 200, Matrix::Identity(3, 3)) < 1e-10);
  CHECK(white.y().cwiseAbs2().mean() == Approx(1));
}
