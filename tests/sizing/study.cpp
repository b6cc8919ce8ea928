#include "support/fixtures.hpp"

TEST_CASE("a study gathers curves and counts rises") {
  const auto curves = study_sizes(4, [](std::uint64_t start) {
    const Mlp<double> net(1, {}, 1);
    const double errors[] = {1, 9, 2, 4};
    return Family<double, Tanh>{{{{1, 0, 3}, net}, {{2, 0, errors[start % 4]}, net}}};
  });
  CHECK(curves[1].mean == 4);
  CHECK(curves[1].median == 3);
  CHECK(curves[1].minimum == 1);
  CHECK(curves[1].best_start == 4);
  CHECK(curves[1].rises == 2);
}
