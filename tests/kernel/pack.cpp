#include "support/fixtures.hpp"

TEMPLATE_TEST_CASE("each lane of a pack follows scalar arithmetic", "", float, double) {
  using P = Pack<TestType>;
  const VectorOf<TestType> x = random_table<TestType>(P::lanes, 1, 1);
  const P p = P::load(x.data());
  VectorOf<TestType> y(P::lanes);
  mad(clamp(p, -0.5, 0.5), exp(p), log(sqrt(abs(p))) / 3).store(y.data());
  for (Index i = 0; i < P::lanes; ++i) {
    const double n = x[i];
    CHECK(y[i] ==
          Approx(std::clamp(n, -0.5, 0.5) * std::exp(n) + std::log(std::abs(n)) / 6).margin(1e-6));
  }
  CHECK(p.sum() == Approx(x.sum()).margin(1e-5));
}
