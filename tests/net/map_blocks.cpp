#include "support/fixtures.hpp"

TEST_CASE("every row is dealt out once", "[threads]") {
  const Index rows = GENERATE(1, 257, 5000);
  Vector visits = zeros(rows);
  detail::deal_blocks(
      rows, 1000, 3, [] { return 0; },
      [&](int, Selection block) { visits.segment(block.first, block.count).array() += 1; });
  CHECK(visits.isOnes(0));
}
