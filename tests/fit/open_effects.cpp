#include "accrete/fit/open_effects.hpp"

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("a term is open if it vanishes at every run") {
  Matrix cross(2, 5);
  cross << -1, 1, 0, 0, 0, 0, 0, -1, 1, 0;
  Matrix asked(2, 2);
  asked << 0.5, 1, 0, 1;
  const Vector open = detail::posterior_variances(detail::quadratic_terms(cross), 1e-9,
                                                  detail::quadratic_terms(asked));
  CHECK(open[0] < 1e-6);
  CHECK(open[1] == Approx(9));  // (√3·√3)², for a weight of variance 1
}

TEST_CASE("intervals allow for what a design leaves open", "[long]") {
  Random random(1);
  const Formula f =
      noisy([](const Row& x) { return 8 * x[0] - 5 * x[2] + 6 * x[1] * x[1] + 3 * x[0] * x[1]; },
            0.1, random);
  const Box box(3, {-1, 1});
  TableOf<double> x = TableOf<double>::Zero(21, 3);
  SECTION("one factor at a time") {
    for (Index i = 0; i < 3; ++i) x.col(i).segment(7 * i, 7) = Vector::LinSpaced(7, -1, 1);
  }
  SECTION("corners and centre points") { x.topRows(16) = grid(2, box).replicate(2, 1); }
  const Model<double> model = fit(x, values_of(f, x));
  const Outcome between(model, scattered(2000, box, random), f);
  CHECK(between.coverage() > 0.85);
  CHECK(claimed_error(model) > between.rmse() / 2);
  const Outcome at_runs(model, x, f);
  CHECK((at_runs.high - at_runs.low).mean() < (between.high - between.low).mean() / 2);
}

TEST_CASE("a saturated design's intervals hold its own noise", "[long]") {
  Random random(2);
  const Formula f = noisy([](const Row& x) { return 7 * x[1] + 4 * x[5] - 20; }, 0.2, random);
  const TableOf<double> base = grid(2, Box(3, {-1, 1}));
  TableOf<double> x(8, 7);
  for (Index p = 0; p < 8; ++p) {
    const Row r = base.row(p);
    x.row(p) << r, r[0] * r[1], r[0] * r[2], r[1] * r[2], r.prod();
  }
  double coverage = 0;
  for (int draw = 0; draw < 12; ++draw)
    coverage += Outcome(fit(x, values_of(f, x)), x.replicate(20, 1), f).coverage() / 12;
  CHECK(coverage > 0.75);
}

}  // namespace problems_to_fit
