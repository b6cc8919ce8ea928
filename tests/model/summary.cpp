#include "accrete/model/summary.hpp"

#include "support/fixtures.hpp"
#include "support/models.hpp"

TEST_CASE("a summary names the scales, and the cells that were set aside") {
  const std::string text = summarise(samples::staged());
  CHECK_THAT(text, mentions("root(area), log(rate)"));
  CHECK_THAT(text, mentions("rows 6 (rate), 30 (area)"));
  CHECK_THAT(summarise(samples::regression()), !mentions("Set aside"));
}

TEST_CASE("a long list is cut short, with a count of the rest") {
  const auto item = [](Index k) { return concat(k); };
  CHECK(abridged(3, ", ", item, 3) == "0, 1, 2");
  CHECK(abridged(9, ", ", item, 3) == "0, 1, 2, and 6 more");
}
