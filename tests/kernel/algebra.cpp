#include "support/fixtures.hpp"

TEST_CASE("dot products and scaled sums are right at every length, wherever they start") {
  const Vector a = random_vector(41, 1);
  const Vector b = random_vector(41, 2);
  for (Index size = 0; size <= 40; ++size) {
    const double shifted = dot(a.data() + 41 - size, b.data() + 41 - size, size);
    CHECK(shifted == Approx(a.tail(size).dot(b.tail(size))).margin(1e-13));
    CHECK(shifted == dot(Vector(a.tail(size)), Vector(b.tail(size))));
    Vector sum = a;
    add_scaled(sum.data(), 3, b.data(), size);
    CHECK(largest_difference(sum.head(size), a.head(size) + 3 * b.head(size)) < 1e-14);
    CHECK(sum[size] == a[size]);
  }
}
