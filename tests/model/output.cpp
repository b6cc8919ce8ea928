#include "accrete/model/output.hpp"

#include "support/fixtures.hpp"

TEST_CASE("a smear lifts a curved output from the median to the mean") {
  const Output logged{.map = {.low = -9, .high = 9, .curve = Curve::exp}, .smear = 0.5};
  CHECK(logged.value(1.0) == Approx(std::exp(1) * std::cosh(0.5)).epsilon(1e-14));
  CHECK(logged.slope(1) == Approx(logged.value(1.0)).epsilon(1e-14));
  CHECK(logged.scale() == Curve::log);

  const Output rooted{.map = {.low = 0, .high = 9, .curve = Curve::square}, .smear = 0.5};
  CHECK(rooted.value(3.0) == 9.25);
  CHECK(rooted.slope(3) == 6);
}

TEST_CASE("an output and its interval keep within the bounds") {
  const Output output{.map = {.gain = 2},
                      .least = 0,
                      .most = 10,
                      .interval = {.noise = {4}, .below = {1}, .above = {1}}};
  CHECK(output.value(-1.0) == 0);
  CHECK(output.value(6.0) == 10);
  CHECK(output.slope(6) == 0);
  const Interval skewed = output.ends({.value = 2}, {0.5, 1});
  CHECK(skewed.low == 2);
  CHECK(skewed.high == 8);
  const Interval held = output.ends({.value = 2}, {3, 3});
  CHECK(held.low == 0);
  CHECK(held.high == 10);
}
