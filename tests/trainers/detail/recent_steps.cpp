#include "support/fixtures.hpp"

TEST_CASE("a step is remembered for just as long as was asked", "[long]") {
  // One step shows a curvature of 8 along the first axis, and later ones 2 along the second.
  const auto first_axis_after = [](Index memory, Index later_steps) {
    const auto inverse = detail::recent_steps(memory);
    for (Index s = 0; s <= later_steps; ++s) {
      Vector step = Vector::Unit(2, s == 0 ? 0 : 1);
      inverse->update(1, zeros(2), (s == 0 ? 8 : 2) * step, step);
    }
    return -inverse->downhill(Vector::Unit(2, 0))[0];
  };
  CHECK(first_axis_after(3, 2) == 0.125);
  CHECK(first_axis_after(3, 3) == 0.5);
  CHECK(first_axis_after(10'001, 10'000) == 0.125);
}
