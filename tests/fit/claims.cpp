// Designs that would flatter an estimate.

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("rows that nearly repeat each other do not flatter the claims", "[long]") {
  Random random(1);
  const Formula f = noisy(hill, 0.25, random);
  double coverage = 0;
  double honesty = 0;
  for (int draw = 0; draw < 4; ++draw) {
    const TableOf<double> sites = scattered(80, unit_box(4), random);
    const TableOf<double> x = sites.replicate(4, 1) + 0.001 * random_table(320, 4, draw);
    const Model<double> model = fit(x, Vector(values_of(f, sites).replicate(4, 1)));
    const Outcome outcome(model, scattered(2000, unit_box(4), random), f);
    coverage += outcome.coverage() / 4;
    honesty += claimed_error(model) / outcome.rmse() / 4;
  }
  CHECK(coverage > 0.85);
  CHECK(honesty == Approx(1).margin(0.15));
}

TEST_CASE("claims from a factorial design hold between its levels", "[long]") {
  Random random(2);
  const Formula f = [](const Row& x) {
    return std::sin(4 * x[0]) * std::exp(x[1]) + x[2] / (0.3 + x[3]);
  };
  const TableOf<double> x = grid(GENERATE(3, 4), unit_box(4));
  const Model<double> model = fit(x, values_of(f, x));
  const Outcome between(model, scattered(2000, unit_box(4), random), f);
  CHECK(claimed_error(model) > between.rmse() / 2);
  CHECK(between.coverage() > 0.85);
  REQUIRE(!model.parts().summary.error_at_levels.empty());
  const Outcome at_levels(model, x, f);
  CHECK((at_levels.high - at_levels.low).mean() < (between.high - between.low).mean() / 3);
}

TEST_CASE("replicates at a few settings show the noise, and the line", "[long]") {
  Random random(3);
  const Formula f = noisy([](const Row& x) { return 0.5 * x[0]; }, 0.1, random);
  const TableOf<double> x = grid(3, {{10, 30}}).replicate(30, 1);
  const Model<double> model = fit(x, values_of(f, x));
  CHECK(claimed_error(model) == Approx(0.1).epsilon(0.25));
  CHECK(Outcome(model, scattered(2000, {{10, 30}}, random), f).coverage() ==
        Approx(0.9).margin(0.07));
}

TEST_CASE("a truth table that is given more than once is learnt", "[long]") {
  const Formula odd = [](const Row& x) { return std::fmod(x.sum(), 2); };
  const TableOf<double> x = grid(2, unit_box(3)).replicate(GENERATE(2, 12), 1);
  CHECK(Outcome(fit(x, values_of(odd, x)), x, odd).rmse() < 0.01);
}

TEST_CASE("intervals cover where kriging knows more than a network can learn", "[long]") {
  Random random(7);
  const Formula f = [](const Row& x) { return std::cos(12 * x[0] + x[1]) * std::sin(10 * x[1]); };
  const TableOf<double> x = scattered(280, unit_box(2), random);
  CHECK(Outcome(fit(x, values_of(f, x)), scattered(2000, unit_box(2), random), f).coverage() >
        0.85);
}

TEST_CASE("intervals cover on many rows without noise", "[long]") {
  Random random(4);
  const Formula f = [](const Row& x) { return hill(x) * std::sin(3 * x[3] + x[4]); };
  const TableOf<double> x = scattered(3000, unit_box(5), random);
  const Outcome outcome(fit(x, values_of(f, x)), scattered(10'000, unit_box(5), random), f);
  CHECK(outcome.error() < 0.005);
  CHECK(outcome.coverage() > 0.87);
}

TEST_CASE("near repeats of a few settings do not flatter the claims", "[long]") {
  Random random(5);
  const Formula f = noisy([](const Row& x) { return std::cos(5 * x[0]); }, 0.05, random);
  const TableOf<double> sites = scattered(28, unit_box(1), random);
  const TableOf<double> x = sites.replicate(5, 1) + 1e-5 * random_table(140, 1, 1);
  const Model<double> model = fit(x, Vector(values_of(f, sites).replicate(5, 1)));
  CHECK(claimed_error(model) > 0.035);
  CHECK(Outcome(model, scattered(2000, unit_box(1), random), f).coverage() > 0.75);
}

TEST_CASE("a stray input does not make the gap before it trusted", "[long]") {
  Random random(6);
  TableOf<double> x = scattered(70, {{1, 2}}, random);
  const Vector y = values_of(noisy([](const Row& r) { return r[0] * r[0]; }, 0.01, random), x);
  x(20, 0) = 6;
  const Model<double> model = fit(x, y);
  CHECK(model.parts().encoding.inputs[0].high == Approx(2.1).margin(0.15));
}

}  // namespace problems_to_fit
