#include "accrete/fit/prepare/observations.hpp"

#include "support/fixtures.hpp"

namespace observing {

std::vector<Index> items_of(const detail::Observations& observations) {
  std::vector<Index> items;
  observations.for_each([&](Index item) { items.push_back(item); });
  return items;
}

TEST_CASE("repeats are one observation, and copies say nothing new") {
  const TableOf<double> x =
      random_table(50, 20, 1).replicate(2, 1) + 1e-3 * random_table(100, 20, 2);
  const bool copies = GENERATE(true, false);
  const TableOf<double> y =
      copies ? TableOf<double>(random_table(50, 1, 3).replicate(2, 1)) : random_table(100, 1, 3);
  const detail::Observations observations(Dataset<double>(x, y).source(), huge);
  const std::vector<Index> items = items_of(observations);
  CHECK(observations.count() == 50);
  CHECK(std::equal(items.begin(), items.begin() + 50, items.begin() + 50));
  CHECK(observations.independent_share() == Approx(copies ? 0.5 : 1).margin(0.02));
}

TEST_CASE("settings that new rows will repeat are not held out whole") {
  const TableOf<double> x = random_table(3, 2, 1).replicate(20, 1);
  CHECK(detail::Observations(Dataset<double>(x, random_table(60, 1, 2)).source(), huge).count() >
        50);
}

TEST_CASE("in a large table exact copies stay together") {
  const TableOf<double> x = random_table(40'000, 2, 1).replicate(2, 1);
  const std::vector<Index> items = items_of({Dataset<double>(x, x.col(0)).source(), huge});
  CHECK(std::equal(items.begin(), items.begin() + 40'000, items.begin() + 40'000));
  CHECK(items[0] != items[1]);
}

}  // namespace observing
