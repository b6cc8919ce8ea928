#include "support/fixtures.hpp"

TEST_CASE("messages ignore the global locale") {
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global({std::locale::classic(), new Comma});
  CHECK_THROWS_WITH(detail::require(false, "not ", 1.5, '!'), "not 1.5!");
  std::locale::global(before);
}

TEST_CASE("an optional list is empty or whole") {
  CHECK_NOTHROW(detail::require_none_or(3, 0, "names"));
  CHECK_NOTHROW(detail::require_none_or(3, 3, "names"));
  CHECK_THROWS_AS(detail::require_none_or(3, 2, "names"), Error);
}
