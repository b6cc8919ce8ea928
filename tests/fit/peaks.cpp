#include "accrete/fit/peaks.hpp"

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("points that lie together are a peak, and scattered ones are not") {
  Random random(1);
  const Vector even = Vector::LinSpaced(2000, 0, 1);
  const detail::Axes axes(std::vector(3, std::vector<double>(even.begin(), even.end())), 2000);
  const auto peaks_in = [&](const Matrix& points) {
    return detail::find_peaks(points, detail::first_indices(points.rows()), axes);
  };
  int false_peaks = 0;
  for (int draw = 0; draw < 50; ++draw)
    false_peaks += !peaks_in(scattered(30, unit_box(3), random)).empty();
  CHECK(false_peaks <= 2);

  // Glitches that keep to half of the space are still outnumbered there.
  CHECK(peaks_in(scattered(40, {{0, 0.5}, {0, 1}, {0, 1}}, random)).empty());

  const std::vector<detail::Peak> spot =
      peaks_in(scattered(12, {{0.2, 0.26}, {0, 1}, {0.7, 0.78}}, random));
  REQUIRE(spot.size() == 1);
  CHECK(spot[0].box.size() == 2);
  CHECK(spot[0].members.size() == 12);
}

}  // namespace problems_to_fit
