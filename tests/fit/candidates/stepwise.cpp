#include "accrete/fit/candidates/stepwise.hpp"

#include "support/fixtures.hpp"

TEST_CASE("forward selection takes what matters, strongest first, and no noise") {
  const Matrix x = random_table(500, 80, 1);
  const Matrix noise = 0.1 * random_table(1, 80, 2);
  CHECK(detail::select_stepwise(x, x.row(17) - 3 * x.row(400) + noise, 20) ==
        std::vector<Index>{400, 17});
  CHECK(detail::select_stepwise(x, noise, 20).empty());
}
