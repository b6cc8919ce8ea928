#include "support/fixtures.hpp"

TEST_CASE("declarations that cannot hold are refused, with their cause") {
  TableOf<double> x = random_table(12, 3, 1);
  for (Index p = 0; p < x.rows(); ++p) x(p, 2) = static_cast<double>(p % 2);
  const TableOf<double> y = x.leftCols(2) / 2;
  const auto refusal = [&](FitOptions options) -> std::string {
    options.categories = {{2, {"off", "on"}}};
    try {
      fit(x, y, options);
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  };
  CHECK_THAT(refusal({.rising = {{3}}}), mentions("rising names column 3"));
  CHECK_THAT(refusal({.falling = {{0, 2}}}), mentions("falling names column 2"));
  CHECK_THAT(refusal({.rising = {{0}}, .falling = {{0, 1}}}),
             mentions("'y2' cannot both rise and fall"));
  CHECK_THAT(refusal({.rising = {{2}}}), mentions("holds labels"));
  CHECK_THAT(refusal({.rising = {{0}}, .input_periods = {{0, 24}}}), mentions("periodic"));
  CHECK_THAT(refusal({.bounds = {{0, 1, 0}}}), mentions("must run upwards"));
  CHECK_THAT(refusal({.bounds = {{1, 0, 5}}}),
             mentions("'y2' is declared to be from 0 to 5, but a row has -"));
  CHECK_THAT(refusal({.bounds = {{0, -5, 5}}, .target_periods = {{0, 9}}}),
             mentions("has no bounds"));
  CHECK_THAT(refusal({.input_periods = {{0, 0}}}), mentions("must be above 0"));
  CHECK_THAT(refusal({.derivatives = gradients(x)}), mentions("no derivative by 'x3'"));
  CHECK_THAT(refusal({.smallest = true, .rising = {{0, 1}}}), mentions("different trends"));
  const Model<double> plain = fit(x, y, {.categories = {{2, {"off", "on"}}}});
  CHECK_THAT(refusal({.start = &plain.parts(), .rising = {{0}}}),
             mentions("fitted without this trend"));
}
