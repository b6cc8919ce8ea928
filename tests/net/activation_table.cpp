#include "support/fixtures.hpp"

TEST_CASE("an activation is found by its name") {
  Buffer<double> values(1, 1);
  values.view()(0, 0) = std::log(3);
  find_activation("logistic").in<double>().activate(values.view());
  CHECK(values.view()(0, 0) == Approx(0.75));
  CHECK(find_activation("squareplus").rectifies());
  CHECK_THROWS_WITH(find_activation("relu"), mentions("'relu'"));
}
