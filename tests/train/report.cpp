#include "support/fixtures.hpp"

TEST_CASE("a summary gives the errors and the reason to stop") {
  const Report report{0.5, 2, 0.75, 7, 1.5, Stop::diverged};
  CHECK(report.summary() ==
        "MSE 0.5 (from 2), validation 0.75 after 7 iterations in 1.5 s: diverged");
}
