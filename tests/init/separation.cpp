#include "support/fixtures.hpp"

TEST_CASE("a restored network has the error of the separated one") {
  const TableOf<double> x = random_table(100, 4, 1).array() + 5;
  const Dataset data{x, smooth_targets(x, 2)};
  const bool bypass = GENERATE(false, true);
  for (const auto& separation :
       {separate_means(data), separate_linear_part(data),
        separate_means(data, {{.inputs = {0, 1, 2}, .outputs = {1}, .keep_level = true}})}) {
    const auto net = make_mlp(separation.data, {.hidden = {3}, .bypass = bypass}, UniformRandom{});
    CHECK(mse(separation.restore(net), data) == Approx(mse(net, separation.data)).epsilon(1e-12));
  }
}

TEST_CASE("separation takes out what it says") {
  const auto data = smooth_data(100, 4, 2);
  CHECK(separate_means(data).data.x().colwise().sum().isZero(1e-12));
  CHECK(separate_means(data, {{.inputs = {0, 1}}})
            .data.x()
            .leftCols(2)
            .rowwise()
            .sum()
            .isZero(1e-12));
  CHECK(data.x().transpose().lazyProduct(separate_linear_part(data).data.y()).isZero(1e-10));
  CHECK_THROWS_WITH(separate_means(data, {{.inputs = {4}}}), mentions("input 4"));
}
