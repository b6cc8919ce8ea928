#include "support/fixtures.hpp"

TEST_CASE("hops go on from a record, or from a good minimum that is new") {
  CHECK(detail::becomes_base(5, huge, huge));
  CHECK(detail::becomes_base(0.9, 1, 1));
  CHECK(detail::becomes_base(1.1, 1, 1));
  CHECK_FALSE(detail::becomes_base(1.001, 1, 1));
  CHECK_FALSE(detail::becomes_base(1.5, 1, 1));
}

TEST_CASE("failures count the minima since the last clear record") {
  detail::BasinHopping hopping(detail::data_problem(smooth_data(9, 1, 1).source(), 1), 1);
  for (const double cost : {2.0, 3.0, 1.0, 1.1, 0.999}) hopping.arrive({zeros(2), cost});
  CHECK(hopping.record() == 0.999);
  CHECK(hopping.failures() == 2);
}

TEST_CASE("a close fit gets small hops, and others larger ones as failures mount") {
  Random random(1);
  int softened = 0;
  Index most = 0;
  for (int draw = 0; draw < 200; ++draw) {
    REQUIRE(detail::should_soften(1e-5, true, random));
    REQUIRE_FALSE(detail::should_soften(1e-5, false, random));
    REQUIRE(detail::further_replacements(1e-5, 50, 4, random) == 0);
    REQUIRE(detail::further_replacements(0.1, 0, 4, random) == 0);
    softened += detail::should_soften(0.1, false, random);
    most = std::max(most, detail::further_replacements(0.1, 50, 4, random));
  }
  CHECK(softened == Approx(100).margin(30));
  CHECK(most == 4);
}
