#include "accrete/fit/prepare/components.hpp"

#include "support/fixtures.hpp"

TEST_CASE("principal components find a table's rank, and fill in its gaps") {
  const Matrix whole = random_table(40, 3, 1).lazyProduct(random_table(3, 60, 2));
  const Matrix present = (random_table(40, 60, 3).array() < GENERATE(10.0, 1.5)).cast<double>();
  const auto [directions, scores] =
      detail::principal_components(whole.cwiseProduct(present), present, 10, 1e-9);
  CHECK(directions.rows() == 3);
  CHECK(largest_difference(directions.transpose().lazyProduct(scores).eval(), whole) < 1e-3);
}
