#include "support/fixtures.hpp"

TEST_CASE("the tests for NaN and infinity agree with the standard ones") {
  using Limits = std::numeric_limits<double>;
  for (const double value : {0.0, Limits::denorm_min(), huge, Limits::infinity(), missing}) {
    CHECK(is_finite(-value) == std::isfinite(value));
    CHECK(is_nan(-value) == std::isnan(value));
    CHECK(improves(-value, 1) == std::isfinite(value));
  }
}
