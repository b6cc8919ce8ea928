#include "support/fixtures.hpp"

TEST_CASE("the polish suits the problem's proportions") {
  using detail::Polish;
  const auto shaped = [](Index rows, Index units, Index outputs) {
    return problem_of(Mlp<double>(9, {.hidden = {units}}, outputs), smooth_data(rows, 9, outputs));
  };
  CHECK(detail::polish_for(shaped(500, 10, 1)) == Polish::levenberg_marquardt);
  CHECK(detail::polish_for(shaped(100, 10, 1)) == Polish::interpolation);
  CHECK(detail::polish_for(shaped(10, 10, 4)) == Polish::quasi_newton);
  CHECK(detail::polish_for(shaped(4000, 200, 1)) == Polish::quasi_newton);
  CHECK(detail::polishes_throughout(shaped(60, 10, 1)));
  CHECK_FALSE(detail::polishes_throughout(shaped(100, 10, 1)));
  Problem classes = shaped(500, 10, 2);
  classes.loss = &loss_table<CrossEntropy>;
  CHECK(detail::polish_for(classes) == Polish::quasi_newton);
}

TEST_CASE("a descent goes on while its pace pays and can catch its rival") {
  using detail::keeps_falling;
  const detail::DescentStage in_float{detail::Polish::levenberg_marquardt};
  const detail::DescentStage polishing{detail::Polish::levenberg_marquardt, true};
  CHECK(keeps_falling(in_float, 0.105, 0.1, huge));
  CHECK_FALSE(keeps_falling(in_float, 0.1001, 0.1, huge));
  CHECK_FALSE(keeps_falling(in_float, 0.105, 0.1, 0.06));
  CHECK(keeps_falling({detail::Polish::interpolation, true}, 0.105, 0.1, 0.06));
  CHECK_FALSE(keeps_falling(in_float, 1.05e-5, 1e-5, huge));
  CHECK(keeps_falling(polishing, 1.05e-5, 1e-5, huge));
  CHECK_FALSE(keeps_falling(in_float, 0.1, missing, huge));
}

TEST_CASE("a stall is polished if rounding is to blame and the cost is promising") {
  CHECK(detail::deserves_polish(true, 0.1, huge));
  CHECK(detail::deserves_polish(false, 1e-5, huge));
  CHECK_FALSE(detail::deserves_polish(false, 0.1, huge));
  CHECK_FALSE(detail::deserves_polish(true, 1e-5, 1e-6));
}

TEST_CASE("a sample is spent when it stalls, or its gains do not hold on all rows") {
  CHECK_FALSE(detail::sample_is_spent(1, 0.8));
  CHECK(detail::sample_is_spent(1, 0.2));
  CHECK(detail::sample_is_spent(1e-3, 1e-3));
  CHECK(detail::sample_is_spent(1, missing));
}
