// What fit sees in a handful of rows, and what it must not.

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("a few exact points are fitted exactly", "[long]") {
  const std::pair<Index, Formula> cases[] = {
      {4, [](const Row& x) { return 7 - 0.3 * x[0]; }},
      {6, [](const Row& x) { return x[0] * (x[0] - 5); }},
      {9, [](const Row& x) { return std::tanh(x[0] - 3); }},
      {12, [](const Row& x) { return std::cos(1.3 * x[0]); }}};
  for (const auto& [count, f] : cases) {
    const TableOf<double> x = grid(count, {{0, 6}});
    CHECK(Outcome(fit(x, values_of(f, x)), grid(100, {{0, 6}}), f).error() < 0.02);
  }
}

TEST_CASE("a plane shows through a dozen noisy rows", "[long]") {
  Random random(1);
  const Formula plane = [](const Row& x) { return 5 - 3 * x[0] + x[1] + x[2]; };
  for (int draw = 0; draw < 8; ++draw) {
    const TableOf<double> x = scattered(12, unit_box(3), random);
    const Model<double> model = fit(x, values_of(noisy(plane, 0.15, random), x));
    CHECK(Outcome(model, scattered(200, unit_box(3), random), plane).error() < 0.4);
  }
}

TEST_CASE("intervals from eight rows cover", "[long]") {
  Random random(2);
  const Formula line = noisy([](const Row& x) { return -x[0]; }, 0.4, random);
  double coverage = 0;
  for (int draw = 0; draw < 40; ++draw) {
    const TableOf<double> x = scattered(8, {{-4, 4}}, random);
    coverage +=
        Outcome(fit(x, values_of(line, x)), scattered(200, {{-4, 4}}, random), line).coverage() /
        40;
  }
  CHECK(coverage > 0.85);
  CHECK(coverage < 0.97);
}

TEST_CASE("nothing is made of skewed noise", "[long]") {
  Random random(3);
  const Formula noise = [&](const Row&) { return -std::log(1 - random.uniform()); };
  double error = 0;
  for (const Index rows : {15, 25, 40, 60, 150, 15, 25, 40}) {
    const TableOf<double> x = scattered(rows, unit_box(6), random);
    error +=
        Outcome(fit(x, values_of(noise, x)), scattered(2000, unit_box(6), random), noise).error() /
        8;
  }
  CHECK(error < 1.06);
}

TEST_CASE("sixty runs of a smooth simulator make a close surrogate", "[long]") {
  Random random(4);
  const TableOf<double> x = scattered(60, unit_box(3), random);
  const Model<double> model = fit(x, values_of(hill, x));
  const Outcome outcome(model, scattered(2000, unit_box(3), random), hill);
  CHECK(outcome.error() < 0.004);
  CHECK(outcome.coverage() > 0.8);
}

TEST_CASE("kriging's intervals are narrow at the runs and wide between them", "[long]") {
  const Formula wave = [](const Row& x) { return std::sin(x[0]) + std::cos(2.3 * x[0]); };
  TableOf<double> x(16, 1);
  x << grid(8, {{0, 3.5}}), grid(8, {{6.5, 10}});
  const Model<double> model = fit(x, values_of(wave, x));
  REQUIRE_THAT(model.summary(), mentions("kriging"));
  const Outcome at(model, TableOf<double>{{2}, {5}}, wave);
  CHECK(at.high[1] - at.low[1] > 3 * (at.high[0] - at.low[0]));
}

TEST_CASE("a heavy class of one row does not drown the others", "[long]") {
  Random random(8);
  const TableOf<double> x = scattered(150, unit_box(2), random);
  Vector y = values_of([](const Row& r) { return r[0] > 0.6 ? 1 : 0; }, x);
  y[40] = 2;
  const Model<double> model = fit(x, y, {.classes = true, .class_weights = {1, 1.5, 90}});
  CHECK(model.parts().summary.relevance[0] > 0.5);
}

}  // namespace problems_to_fit
