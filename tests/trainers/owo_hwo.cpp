#include "support/fixtures.hpp"

TEST_CASE("OWO-HWO is invariant to affine maps of the inputs") {
  const auto factor =
      GENERATE(OwoHwo::Factor::adaptive, OwoHwo::Factor::taylor, OwoHwo::Factor::per_unit);
  const auto data = smooth_data(120, 4, 2);
  const AffineMap affine{.input_centre = random_vector(4, 5, 10),
                         .input_mix = random_table(4, 4, 6)};
  const Dataset<double> mixed(mapped(data.source(), affine));
  auto on_mixed = make_mlp(mixed, {.hidden = {5}});
  Mlp<double> on_plain(fold(on_mixed.network(), affine));
  const Report a = train(on_mixed, mixed, OwoHwo{factor}, {.max_iterations = 15});
  const Report b = train(on_plain, data, OwoHwo{factor}, {.max_iterations = 15});
  REQUIRE(a.history.size() == b.history.size());
  for (std::size_t i = 0; i < a.history.size(); ++i)
    CHECK(a.history[i].mse == Approx(b.history[i].mse).epsilon(1e-6));
}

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

TEST_CASE("with the hidden weights frozen, conjugate gradient reaches OWO's solution") {
  const auto data = smooth_data(100, 4, 1);
  auto iterated = make_mlp(data, {.hidden = {3}}, NetControl{.deviation = 3});
  auto solved = iterated;
  const Report report = train(iterated, data, ConjugateGradient{.start_with_owo = false},
                              {.max_iterations = 8, .frozen_units = 3});
  CHECK(report.mse == Approx(train(solved, data, Owo{}).mse).epsilon(1e-8));
}
