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

TEMPLATE_TEST_CASE("huge inputs give finite outputs and slopes", "", Logistic, Bipolar, Tanh,
                   Squareplus) {
  Mlp<float, TestType> net(1, {.hidden = {1}, .bypass = false}, 1);
  net.layer(0)(0, 0) = net.layer(1)(0, 0) = 1;
  const bool rectifies = net.architecture().activation().rectifies();
  CHECK(rectifies == std::same_as<TestType, Squareplus>);
  for (const float x : {-1e20F, 1e20F}) {
    const double expected = std::clamp<double>(x, TestType::low, TestType::high);
    const TableOf<float> row = TableOf<float>::Constant(1, 1, x);
    float y = 0;
    Predictor{net}(&x, &y);
    CHECK(y == Approx(expected).margin(1e-6));
    CHECK(net.predict(row)(0, 0) == Approx(expected).margin(1e-6));
    CHECK(net.jacobian(row)(0, 0) == Approx(rectifies && x > 0 ? 1 : 0).margin(1e-6));
  }
}
