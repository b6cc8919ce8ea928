#include "support/fixtures.hpp"

TEST_CASE("net control sets every net function's mean and deviation") {
  TableOf<double> x = random_table(300, 4, 1);
  x.col(0) = 1e6 * x.col(0).array() + 3e7;
  x.col(2).setConstant(14.62);
  const Dataset data{x, random_table(300, 1, 2)};
  const auto net = make_mlp(data, {.hidden = {6, 3}}, NetControl{.mean = 0.3, .deviation = 2});
  TableOf<double> below = x;
  for (const Index l : {0, 1}) {
    TableOf<double> nets = below.lazyProduct(net.layer(l).leftCols(below.cols()).transpose());
    for (Index j = 0; j < nets.cols(); ++j) {
      nets.col(j).array() += net.layer(l)(j, below.cols());
      CHECK(nets.col(j).mean() == Approx(0.3).epsilon(1e-9));
      CHECK((nets.col(j).array() - 0.3).square().mean() == Approx(4).epsilon(1e-9));
    }
    below = nets.array().tanh();
  }
  CHECK(net.layer(0).col(2).isZero(0));
  CHECK_THROWS_WITH(make_mlp(data, {.hidden = {2}}, NetControl{.deviation = 0}),
                    mentions("deviation"));
}

TEST_CASE("with one varying input, net control starts at the means and every unit learns") {
  TableOf<double> x = TableOf<double>::Constant(200, GENERATE(1, 2), 4);
  x.rightCols(1) = Vector::LinSpaced(200, -3, 3.5);
  const TableOf<double> y = (2.5 * x.rightCols(1)).array().sin();
  const Dataset data{x, y};
  auto net = make_mlp(data, {.hidden = {12}});
  CHECK((net.predict(x).array() - y.mean()).abs().maxCoeff() < 1e-12);
  CHECK(train(net, data, Lbfgs{}).mse < 1e-3);  // two units reach 0.03
}

TEST_CASE("a unit's start does not depend on how many follow it") {
  const auto data = smooth_data(50, 3, 1);
  const auto few = make_mlp(data, {.hidden = {2}});
  const auto many = make_mlp(data, {.hidden = {9}});
  CHECK(largest_difference(few.layer(0), many.layer(0).topRows(2)) < 1e-14);
}
