#include "support/fixtures.hpp"

TEST_CASE("the earliest exception leaves a parallel region", "[threads]") {
  const auto work = [](Index task, int) { detail::require(task < 3, "task ", task); };
  CHECK_THROWS_WITH(detail::parallel_for(9, 3, work), "task 3");
  CHECK_THROWS_WITH(detail::ordered_for(9, 3, work, [](Index, int) {}), "task 3");
}
