#include "support/fixtures.hpp"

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

TEST_CASE("a copy of an objective has rows in use of its own") {
  const auto data = smooth_data<double>(60, 3, 2);
  const auto net = make_mlp(data, {.hidden = {6}});
  Objective whole({.architecture = net.architecture(), .rows = data.source()});
  Objective part = whole;
  part.use_rows({0, 20});
  CHECK(part.cost(net.weights()) == Approx(mse(net, data.select(first_indices(20)))));
  CHECK(whole.cost(net.weights()) == Approx(mse(net, data)));
}
