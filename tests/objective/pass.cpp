#include "support/fixtures.hpp"

TEST_CASE("a pass sums the rows of its range, and is clean after a failure", "[threads]") {
  const Dataset<double> data{Vector::LinSpaced(40'000, 0, 39'999), zeros(40'000)};
  Pass<double> pass(detail::data_problem(data.source(), 3), {{}, 1});
  const auto add_inputs = [](Signals<double>& block, Sums<double>& sums) {
    sums.scalar(0) += sum_of_products<double>(block.inputs(), block.weight());
  };
  const auto fail_late = [&](Signals<double>& block, Sums<double>& sums) {
    add_inputs(block, sums);
    detail::require(block.inputs()(0, 0) < 20'000, "too late");
  };
  CHECK_THROWS_WITH(pass.reduce(fail_late), "too late");
  pass.reduce(add_inputs);
  CHECK(pass.scalar(0) == 39'999.0 * 40'000 / 2);
  pass.reduce({10, 3}, add_inputs);
  CHECK(pass.scalar(0) == 33);
}
