#include "support/fixtures.hpp"

TEST_CASE("an updated inverse is symmetric, meets the secant condition and gives the direction") {
  const Index size = GENERATE(3, 21);
  const Precision precision = GENERATE(Precision::single, Precision::full);
  const double tolerance = precision == Precision::single ? 1e-4 : 1e-12;
  const Vector curvatures = Vector::LinSpaced(size, 1, 5);
  const auto inverse = detail::dense_inverse(size, precision);
  inverse->reset(0.1);
  Vector gradient = random_vector(size, 1);
  Vector direction = inverse->downhill(gradient);
  for (int round = 0; round < 3; ++round) {
    const Vector step = 0.7 * direction;
    const Vector change = curvatures.cwiseProduct(step);
    inverse->update(0.7, gradient, gradient + change, direction);
    gradient += change;
    CHECK(largest_difference(inverse->downhill(change), -step) < tolerance);
    CHECK(largest_difference(inverse->downhill(gradient), direction) < tolerance);
    CHECK(dot(change, direction) == Approx(-dot(gradient, step)).margin(tolerance));
  }
}
