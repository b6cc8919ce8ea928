#include "support/fixtures.hpp"

namespace {

Dataset<double> class_data(Index rows) {
  const TableOf<double> x = random_table(rows, 4, 1);
  TableOf<double> y = TableOf<double>::Zero(rows, 3);
  for (Index p = 0; p < rows; ++p) y(p, p % 3) = 1;
  return {x, y};
}

}  // namespace

TEMPLATE_TEST_CASE("gradients match finite differences", "", Logistic, Bipolar, Tanh, Squareplus) {
  const bool classes = GENERATE(false, true);
  const Dataset<double> data = classes ? class_data(37) : smooth_data(137, 4, 3, 1, true);
  for (const Topology& topology : topologies()) {
    const auto net = make_mlp<TestType>(data, topology, UniformRandom{});
    Problem problem{.architecture = net.architecture(),
                    .rows = data.source(),
                    .loss = classes ? &loss_table<CrossEntropy> : &loss_table<SquaredError>,
                    .penalty = {net.architecture(), {.all = 0.01, .inputs = {0, 0.1, 0.2, 0.3}}}};
    Objective full(problem);
    const Vector expected =
        differences([&](const Vector& w) { return filled(1, full.cost(w)); }, net.weights())
            .transpose();
    Vector gradient;
    CHECK(full.gradient(net.weights(), gradient) == full.cost(net.weights()));
    CHECK(largest_difference(gradient, expected) < 1e-7);

    problem.precision = Precision::single;
    Objective(problem).gradient(net.weights(), gradient);
    CHECK(largest_difference(gradient, expected) < 2e-5 * (1 + expected.cwiseAbs().maxCoeff()));
  }
}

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

TEST_CASE("the line curvature is exact where the outputs are linear in the weights") {
  const bool classes = GENERATE(false, true);
  const Dataset<double> data = class_data(50);
  const auto net = make_mlp(data, {}, UniformRandom{});
  const Problem problem{.architecture = net.architecture(),
                        .rows = data.source(),
                        .loss = classes ? &loss_table<CrossEntropy> : &loss_table<SquaredError>,
                        .penalty = {net.architecture(), {.all = 0.1}}};
  Objective objective(problem);
  const Vector& w = net.weights();
  const Vector d = random_vector(w.size(), 2, 1e-4);
  const double expected = objective.cost(w + d) + objective.cost(w - d) - 2 * objective.cost(w);
  CHECK(LineCurvature(problem)(w, d) == Approx(expected).epsilon(1e-5));
}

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
