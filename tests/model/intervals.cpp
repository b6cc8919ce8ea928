#include "support/fixtures.hpp"

TEST_CASE("intervals follow the row weights", "[long]") {
  // A third of the rows are ten times as noisy, and count for almost nothing.
  const Index rows = 1500;
  const TableOf<double> x = random_table(rows, 1, 1);
  Random random(2);
  Vector y(rows);
  Vector weights(rows);
  for (Index p = 0; p < rows; ++p) {
    y[p] = x(p, 0) + (p % 3 == 0 ? 0.5 : 0.05) * random.normal();
    weights[p] = p % 3 == 0 ? 1e-3 : 1;
  }
  const auto found = fit(x, y, {.weights = weights, .effort = Effort::quick}).assess(x);
  CHECK((found.high - found.low).mean() / 2 == Approx(1.645 * 0.05).epsilon(0.15));
}
