#include "support/fixtures.hpp"

TEST_CASE("the largest values come first, and of equal ones the earlier") {
  CHECK(detail::largest({2, 7, 2, 9, 2}, 4) == std::vector<Index>{3, 1, 0, 2});
  CHECK(detail::largest({1, 2}, 5) == std::vector<Index>{1, 0});
}
