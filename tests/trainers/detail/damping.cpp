#include "support/fixtures.hpp"

TEST_CASE("the damping follows Nielsen's rule") {
  const auto after = [](int failures, double gain) {
    double damping = 1;
    const bool stepped = detail::search_damping(damping, [&]() -> std::optional<double> {
      if (failures-- > 0) return {};
      return gain;
    });
    return stepped ? damping : 0;
  };
  CHECK(after(0, 1) == Approx(1.0 / 3));
  CHECK(after(0, 0.5) == 1);
  CHECK(after(0, 0) == 2);
  CHECK(after(3, 0.5) == 2 * 4 * 8);
  CHECK(after(10, 0.5) == 0);
}
