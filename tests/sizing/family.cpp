#include "support/fixtures.hpp"

TEST_CASE("the best member is the first with the lowest validation error") {
  const Mlp<double> net(1, {}, 1);
  const Family<double, Tanh> family{
      {{{1, 0, 3, 5.0}, net}, {{2, 0, 2, 4.0}, net}, {{3, 0, 1, 4.0}, net}}};
  CHECK(family.best().hidden == 2);
}
