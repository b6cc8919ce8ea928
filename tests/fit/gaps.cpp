#include "accrete/fit/gaps.hpp"

#include "support/fixtures.hpp"

TEST_CASE("the doubt between levels is the last term that they show") {
  const auto doubt = [](const std::vector<double>& t, auto f) {
    std::vector<double> values(t.size());
    std::transform(t.begin(), t.end(), values.begin(), f);
    return detail::interpolation_doubt(t, values.data(), 0, 0.5, f(0.5));
  };
  const auto square = [](double t) { return t * t; };
  CHECK(doubt({0, 1, 2}, [](double t) { return 3 * t; }) == Approx(0).margin(1e-14));
  CHECK(doubt({0, 1, 2}, square) == Approx(-0.25));
  CHECK(doubt({0, 1, 2, 4}, square) == Approx(0).margin(1e-14));
  CHECK(doubt({0, 1}, square) == 0.25);
  CHECK(detail::are_counts({3, 4, 6, 8}));
  CHECK(!detail::are_counts({20, 40, 60}));
}
