#include "accrete/model/scalar_map.hpp"

#include "support/fixtures.hpp"

namespace scalar_maps {

/// z runs from 0.5 to 8 between the ends.
ScalarMap with(Curve curve) { return {2, 17, 1, 0.5, curve, 3, 10}; }

TEST_CASE("a scalar map gives the values of its formula") {
  const auto [curve, at_four] =
      GENERATE(std::pair(Curve::identity, 4.0), std::pair(Curve::asinh, 2.0947125472611013),
               std::pair(Curve::log, 1.3862943611198906), std::pair(Curve::exp, 54.598150033144239),
               std::pair(Curve::root, 2.0), std::pair(Curve::square, 16.0));
  const ScalarMap map = with(curve);
  const auto expected = Approx((at_four - 3) * 10).epsilon(1e-14);
  CHECK(map(9.0) == expected);
  CHECK(map(Pack<double>(9)).sum() / Pack<double>::lanes == expected);
  CHECK(map(-1e300) == map(2.0));
  CHECK(map(1e300) == map(17.0));
}

TEST_CASE("a scalar map's slope matches finite differences, and is 0 where it holds") {
  for (const CurveFacts& facts : all_curves) {
    const ScalarMap map = with(facts.curve);
    for (const double x : {2.5, 9.0, 16.0})
      CHECK(map.slope(x) == Approx((map(x + 1e-5) - map(x - 1e-5)) / 2e-5).epsilon(1e-8));
    for (const double x : {1.0, 18.0, missing}) CHECK(map.slope(x) == 0);
  }
}

TEST_CASE("a scalar map's inverse undoes it") {
  const ScalarMap map = with(GENERATE(from_range(all_curves)).curve);
  if (map.curve == Curve::sine) return;  // nothing undoes it
  for (const double x : {2.0, 9.0, 17.0}) CHECK(map.inverse()(map(x)) == Approx(x).epsilon(1e-13));
}

}  // namespace scalar_maps
