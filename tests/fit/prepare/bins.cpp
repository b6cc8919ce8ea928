#include "accrete/fit/prepare/bins.hpp"

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("ramps join at the quantiles, and a flag gets none") {
  const std::vector<Feature> ramps = detail::quantile_ramps(0, {0, 1, 1, 1, 1, 1, 3, 7, 9}, 4);
  REQUIRE(ramps.size() == 3);
  CHECK((ramps[1].map.low == 1 && ramps[1].map.high == 3 && ramps[2].map.low == 3));
  CHECK(ramps[2].map(9.0) - ramps[2].map(0.0) == Approx(1));
  CHECK(detail::without_bins({ramps[0], Feature::ramp(0, 2, 3)}) ==
        std::vector{Feature::ramp(0, 2, 3)});
  CHECK(detail::quantile_ramps(0, {0, 0, 0, 1, 1}, 4).empty());
}

TEST_CASE("a rough function gets ramps, and wild inputs stay bounded", "[long]") {
  Random random(1);
  const auto teeth = [](double x, double count) { return std::abs(std::remainder(count * x, 2)); };
  const Formula rough = [&](const Row& r) {
    return teeth(r[0], 12) + teeth(r[1], 12) * r[2] + teeth(r[3], 12);
  };
  const TableOf<double> x = scattered(2500, unit_box(4), random);
  const Model<double> model = fit(x, values_of(noisy(rough, 0.05, random), x));
  TableOf<double> fresh = scattered(1000, unit_box(4), random);
  CHECK_THAT(model.summary(), mentions("piecewise-linear"));
  CHECK(Outcome(model, fresh, rough).error() < 0.5);
  fresh.col(0) *= 1e9;
  CHECK(model.predict(fresh).cwiseAbs().maxCoeff() < 4.5);
}

}  // namespace problems_to_fit
