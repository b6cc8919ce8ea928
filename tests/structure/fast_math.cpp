#include "support/fixtures.hpp"

TEST_CASE("under -ffast-math, NaN and infinity are still found") {
  // Made at run time, as the compiler would replace a constant.
  const double bad = std::strtod(GENERATE(as<const char*>{}, "nan", "inf"), nullptr);
  TableOf<double> x = random_table(300, 2, 1);
  const TableOf<double> y = smooth_targets(x, 1);
  const Dataset data{x, y};
  auto net = make_mlp(data, {.hidden = {3}});
  CHECK(train(net, data, Backprop{.rate = 10}).stop == Stop::diverged);
  CHECK(all_finite(net.weights()));
  CHECK_THROWS_WITH(train(net, data, Backprop{.rate = bad}), mentions("rate"));

  const Model<double> model = to_model(net, data);
  x(100, 1) = bad;
  CHECK_THROWS_WITH(Dataset(x, y), mentions("row 100, column 1"));
  CHECK_THROWS_WITH(net.predict(x), mentions("row 100, column 1"));
  const Assessment<double> result = model.assess(x);
  CHECK(result.status[100] == Status{is_nan(bad) ? Trust::imputed : Trust::out_of_range, 1});
  CHECK(is_finite(result.value(100, 0)));
}
