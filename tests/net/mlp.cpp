#include "support/fixtures.hpp"

namespace {

template <Real T, Activation Unit>
void check_network() {
  const double tolerance = std::same_as<T, float> ? 2e-5 : 1e-9;
  const Dataset<T> data = smooth_data<T>(131, 4, 3);
  const TableOf<T> x = data.x();
  for (const Topology& topology : topologies()) {
    const auto net = make_mlp<Unit>(data, topology, UniformRandom{});
    const TableOf<T> y = net.predict(x);
    Predictor predictor(net);
    for (const Index row : {0, 130}) {
      const Vector pattern = x.row(row).transpose().template cast<double>();
      const auto reference = [&](const Vector& at) { return reference_outputs(net.network(), at); };
      CHECK(largest_difference(y.row(row).transpose(), reference(pattern)) < tolerance);
      CHECK(largest_difference(net.jacobian(x.row(row)), differences(reference, pattern)) <
            tolerance);
      VectorOf<T> single(3);
      predictor(cast<T>(pattern).data(), single.data());
      CHECK(largest_difference(single, reference(pattern)) < tolerance);
    }
  }
}

}  // namespace

TEMPLATE_TEST_CASE("outputs and Jacobians match scalar code and its differences", "", Logistic,
                   Bipolar, Tanh, Squareplus) {
  check_network<float, TestType>();
  check_network<double, TestType>();
}

TEMPLATE_TEST_CASE("tanh is good to a few roundings", "", float, double) {
  double worst = 0;
  for (double n = 1e-6; n < 1e3; n *= 1.003) {
    TestType lanes[Pack<TestType>::lanes];
    const auto rounded = static_cast<TestType>(-n);
    Tanh::value(Pack<TestType>(rounded)).store(lanes);
    worst = std::max(worst, std::abs(lanes[0] / std::tanh(double{rounded}) - 1));
  }
  CHECK(worst < 5 * std::numeric_limits<TestType>::epsilon());
}

TEMPLATE_TEST_CASE("an activation's inverse undoes it", "", Logistic, Bipolar, Tanh, Squareplus) {
  const double n = GENERATE(-3.0, 0.1, 2.0);
  CHECK(TestType::inverse(TestType::value(Pack<double>(n))).sum() / Pack<double>::lanes ==
        Approx(n));
}

TEST_CASE("a network refuses what does not fit it") {
  Mlp<double> net(3, {.hidden = {2}}, 1);
  TableOf<double> x = random_table(140, 3, 1);
  CHECK_THROWS_WITH(net.predict(x.leftCols(2)), mentions("3 inputs, not 2"));
  x(133, 1) = missing;
  CHECK_THROWS_WITH(net.predict(x), mentions("row 133, column 1"));
  CHECK_THROWS_WITH(net.set_weights(zeros(2)), mentions("14 weights"));
  CHECK_THROWS_WITH(net.layer(2), mentions("0 to 1"));
  CHECK_THROWS_WITH(Mlp<double>(3, {.hidden = {4, 0}}, 1), mentions("hidden"));
  CHECK_THROWS_WITH(Mlp<double>(3, {.hidden = {9000, 9000}}, 1), mentions("at most"));
  CHECK_THROWS_WITH((Mlp<double, Logistic>(net.network())), mentions("tanh"));
  CHECK(net.predict(x.topRows(0)).rows() == 0);
}
