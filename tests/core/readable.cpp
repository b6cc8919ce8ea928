#include <accrete/core/readable.hpp>

#include "support/fixtures.hpp"

TEST_CASE("numbers for people keep their whole digits and lose the rest") {
  CHECK(detail::rounded(0.012345) == "0.0123");
  CHECK(detail::rounded(-123456.7) == "-123457");
  CHECK(detail::rounded(1.234e9) == "1.23e+09");
  CHECK(detail::rounded(-0.0) == "0");
  CHECK(detail::rounded(missing) == "-");
  CHECK(detail::percent(0.12345) == "12.3%");
}
