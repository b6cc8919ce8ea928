#include "support/fixtures.hpp"

TEST_CASE("OWO leaves no output gradient, with constant, duplicate and offset inputs") {
  TableOf<double> x = random_table(100, 5, 1);
  const TableOf<double> y = smooth_targets(x, 2);
  const Dataset clean{x.leftCols(3), y};
  x.col(3).setConstant(288);
  x.col(4) = x.col(1);
  x.col(0).array() += 1e8;
  const Dataset awkward{x, y};
  auto reference = make_mlp(clean, {});
  auto linear = make_mlp(awkward, {});
  CHECK(train(linear, awkward, Owo{}).mse ==
        Approx(train(reference, clean, Owo{}).mse).epsilon(1e-7));
  CHECK(linear.layer(0).middleCols(3, 2).isZero(0));

  auto deep = make_mlp(clean, {.hidden = {4, 3}});
  train(deep, clean, Owo{});
  Vector gradient;
  Objective({.architecture = deep.architecture(), .rows = clean.source()})
      .gradient(deep.weights(), gradient);
  CHECK(gradient.tail(deep.architecture().output().size()).norm() < 1e-11);
}

TEST_CASE("OWO memorises once there are as many basis functions as patterns") {
  const Dataset data{random_table(10, 3, 1), random_table(10, 2, 2)};
  auto net = make_mlp(data, {.hidden = {12}});
  CHECK(train(net, data, Owo{}).mse < 1e-20);
}
