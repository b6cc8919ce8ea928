#include "support/fixtures.hpp"

TEST_CASE("an epoch of batches has every row once, and the next is in another order") {
  const auto data = smooth_data(1003, 1, 1);
  ShuffledBatches batches(*data.source(), 1);
  const auto epoch = [&] {
    std::vector<Index> rows;
    while (std::ssize(rows) < data.rows()) {
      const Selection batch = batches.next(100);
      CHECK(std::abs(batch.count - 100) <= 20);
      for (Index p = 0; p < batch.count; ++p) rows.push_back(batch[p]);
    }
    return rows;
  };
  std::vector<Index> first = epoch();
  CHECK(first != epoch());
  std::sort(first.begin(), first.end());
  CHECK(first == first_indices(data.rows()));
}
