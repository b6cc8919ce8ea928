#include "accrete/data/repeats.hpp"

#include "support/fixtures.hpp"

TEST_CASE("test rows must not be training rows, unless rows recur by nature") {
  const Dataset<double> data = smooth_data(200, 2, 1);
  const auto [train, test] = split(data, 0.3);
  CHECK_NOTHROW(require_unseen(test, train));
  CHECK_THROWS_WITH(require_unseen(train, train), mentions("140 of the 140 test rows"));
  CHECK_THROWS_WITH(require_unseen(data, train), mentions("140 of the 200 test rows"));

  const TableOf<double> switches = random_table(200, 3, 1).cwiseSign();
  const auto [some, others] = split(Dataset<double>(switches, switches.col(0)), 0.3);
  CHECK_NOTHROW(require_unseen(others, some));
}
