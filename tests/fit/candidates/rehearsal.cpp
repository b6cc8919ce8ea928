#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("carrying on into a new range keeps the old one", "[long]") {
  Random random(GENERATE(1, 5, 11));
  const Formula f = [](const Row& x) { return std::cos(2 * x[0]) + x[0] * x[1]; };
  const Formula measured = noisy(f, 0.02, random);
  const Box old_range{{0, 3}, {0, 1}};
  const Box new_range{{3, 4.5}, {0, 1}};
  const TableOf<double> first = scattered(300, old_range, random);
  const Model<double> start = fit(first, values_of(measured, first));
  const TableOf<double> more = scattered(60, new_range, random);
  const Model<double> model = fit(more, values_of(measured, more), {.start = &start.parts()});
  CHECK(Outcome(model, scattered(1000, old_range, random), f).rmse() < 0.02);
  CHECK(Outcome(model, scattered(1000, new_range, random), f).rmse() < 0.05);
}

}  // namespace problems_to_fit
