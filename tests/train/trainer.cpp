#include "support/fixtures.hpp"

static_assert(TrainerFor<Bfgs, CrossEntropy> && TrainerFor<OwoHwo, SquaredError>);
static_assert(!TrainerFor<OwoHwo, CrossEntropy> && !TrainerFor<LayerByLayer, CrossEntropy> &&
              !TrainerFor<LevenbergMarquardt, CrossEntropy> && !Trainer<NetControl>);

TEST_CASE("any state takes steps until it has none left") {
  struct Countdown {
    int left = 3;
    bool step(Point& point) {
      if (left == 0) return false;
      point.cost = --left;
      return true;
    }
  };
  AnyState state(Countdown{});
  Point point;
  CHECK(detail::take_steps(state, point, 2));
  CHECK(point.cost == 1);
  CHECK_FALSE(detail::take_steps(state, point, 2));
  CHECK(point.cost == 0);
}
