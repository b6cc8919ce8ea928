#include "support/fixtures.hpp"

TEST_CASE("the planned sizes end at the largest, whatever the step") {
  CHECK(detail::planned_sizes({.max_hidden = 9, .first = 2, .step = 3}) ==
        std::vector<Index>{2, 5, 8, 9});
  CHECK(detail::planned_sizes({.max_hidden = 9, .step = std::numeric_limits<Index>::max()}) ==
        std::vector<Index>{1, 9});
  CHECK_THROWS_WITH(detail::planned_sizes({.max_hidden = 3, .first = 4}), mentions("first"));
}
