#include "support/fixtures.hpp"

TEST_CASE("the search for net control avoids saturation") {
  const auto data = smooth_data(100, 2, 1);
  const NetControl best = choose_net_control(data, {.hidden = {5}}, OwoHwo{},
                                             {.means = {40, 0.5, -40}, .deviations = {1}});
  CHECK(best.mean == 0.5);
}
