#include "accrete/fit/frozen.hpp"

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("a sensor that sticks in a sweep is found, and real plateaus stay", "[long]") {
  Random random(1);
  const TableOf<double> x = grid(120, {{0, 4}});
  const Formula smooth = [](const Row& r) { return 3 + std::log1p(r[0]) + 0.2 * r[0] * r[0]; };
  Vector y = values_of(noisy(smooth, 0.02, random), x);
  std::vector<Index> stuck;
  SECTION("stuck") {
    for (Index p = 51; p < 63; ++p) y[stuck.emplace_back(p)] = y[50];
  }
  SECTION("saturated") { y = y.cwiseMin(6.5); }
  SECTION("a change of phase, without noise") {
    y = values_of([](const Row& r) { return 1 + r[0] - std::clamp(r[0] - 1.5, 0.0, 0.7); }, x);
  }
  SECTION("coarse readings") { y = (5 * y).array().round(); }
  CHECK(rows_set_aside(fit(x, y)) == stuck);
}

}  // namespace problems_to_fit
