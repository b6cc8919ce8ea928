#include "support/fixtures.hpp"

TEST_CASE("only free weights count against the values") {
  Problem problem = problem_of(Mlp<double>(3, {.hidden = {5}}, 2), smooth_data(27, 3, 2));
  CHECK(problem.values_per_weight() == 54.0 / 38);
  CHECK(problem.has_few_values());
  problem.frozen = 4;
  CHECK_FALSE(problem.has_few_values());
}
