// Several targets, classes and wide tables: each target gets the candidate that suits it.

#include "support/problems.hpp"

namespace problems_to_fit {

/// The temperature along a fin, at so many stations, for three parameters.
inline TableOf<double> fin_profiles(const TableOf<double>& x, Index stations) {
  TableOf<double> y(x.rows(), stations);
  for (Index m = 0; m < stations; ++m) {
    const double s = static_cast<double>(m + 1) / static_cast<double>(stations);
    y.col(m) = values_of(
        [&](const Row& r) {
          return (1 + r[0]) * std::cosh((1 + 3 * r[1]) * (1 - s)) / std::cosh(1 + 3 * r[1]) +
                 std::sin(3 * s * r[2]);
        },
        x);
  }
  return y;
}

inline double field_error(const Model<double>& model, Index stations) {
  Random random(9);
  const TableOf<double> x = scattered(300, unit_box(3), random);
  return std::sqrt((model.predict(x) - fin_profiles(x, stations)).cwiseAbs2().mean());
}

TEST_CASE("a precise target loses nothing beside noise, a line and a rough one", "[long]") {
  Random random(1);
  const TableOf<double> x = scattered(600, unit_box(3), random);
  const TableOf<double> fresh = scattered(2000, unit_box(3), random);
  TableOf<double> y(600, 4);
  y << random_table(600, 1, 2), values_of(noisy(hill, 0.002, random), x), 2 * x.col(1),
      values_of([](const Row& r) { return std::sin(40 * r[0] * r[1]); }, x);
  const Model<double> model = fit(x, y);
  CHECK(Outcome(model, fresh, values_of(hill, fresh), 1).rmse() <
        1.3 * Outcome(fit(x, y.col(1)), fresh, hill).rmse());
  CHECK(Outcome(model, fresh, 2 * fresh.col(1), 2).rmse() < 1e-9);
  CHECK_THAT(model.summary(), mentions("for y1, the mean"));
}

TEST_CASE("a missing target cell costs that cell only", "[long]") {
  Random random(2);
  const Index rows = GENERATE(80, 520);  // for kriging, and for networks
  const TableOf<double> x = scattered(rows, unit_box(3), random);
  const TableOf<double> whole = fin_profiles(x, 12) + 0.003 * random_table(rows, 12, 1);
  TableOf<double> y = whole;
  for (Index p = 0; p < rows; ++p) y(p, random.below(12)) = missing;
  const Model<double> model = fit(x, y);
  CHECK(model.parts().summary.rows == rows);
  CHECK(field_error(model, 12) < 1.5 * field_error(fit(x, whole), 12));
}

TEST_CASE("more effort does not give a worse field", "[long]") {
  Random random(3);
  const TableOf<double> x = scattered(90, unit_box(3), random);
  double last = huge;
  for (const Effort effort : {Effort::quick, Effort::normal, Effort::thorough}) {
    const double error = field_error(fit(x, fin_profiles(x, 40), {.effort = effort}), 40);
    CHECK(error < 1.15 * last);
    last = error;
  }
  CHECK(last < 0.001);
}

TEST_CASE("a class of one row in seventy is found", "[long]") {
  Random random(4);
  const Formula fault = [](const Row& x) { return x[1] + x[3] < 0.17; };
  const TableOf<double> x = scattered(1400, unit_box(4), random);
  const TableOf<double> fresh = scattered(20'000, unit_box(4), random);
  const Metrics metrics =
      score(fit(x, values_of(fault, x), {.classes = true}), fresh, values_of(fault, fresh));
  CHECK(metrics.confusion(1, 1) > 0.7 * metrics.confusion.row(1).sum());
  CHECK(metrics.error_rate < 0.005);
}

TEST_CASE("classes with a curved border get networks", "[long]") {
  Random random(5);
  const Formula inside = [](const Row& x) {
    return (x.head(2).array() - 0.5).square().sum() < 0.12;
  };
  const TableOf<double> x = scattered(400, unit_box(6), random);
  const TableOf<double> fresh = scattered(3000, unit_box(6), random);
  CHECK(score(fit(x, values_of(inside, x), {.classes = true}), fresh, values_of(inside, fresh))
            .error_rate < 0.04);
}

TEST_CASE("a bowl shows through ripples that no model can follow", "[long]") {
  Random random(6);
  const Formula f = [](const Row& x) {
    return ((x.array() - 0.6).square() + 0.1 * (90 * x.array()).sin()).sum();
  };
  const TableOf<double> x = scattered(550, unit_box(25), random);
  CHECK(Outcome(fit(x, values_of(f, x)), scattered(2000, unit_box(25), random), f).error() < 0.7);
}

TEST_CASE("of a thousand inputs the few that matter are found, and the model stays small",
          "[long]") {
  Random random(7);
  const Formula f = [](const Row& x) { return x[700] + 3 * std::pow(x[31] - 0.5, 2); };
  const TableOf<double> x = scattered(150, unit_box(1000), random);
  const Model<double> model = fit(x, values_of(noisy(f, 0.02, random), x));
  CHECK(Outcome(model, scattered(200, unit_box(1000), random), f).error() < 0.1);
  CHECK(model.parts().weights() < 2000);

  const ModelParts mean = fit(x, random_table(150, 1, 1), {.effort = Effort::quick}).parts();
  CHECK(mean.weights() + mean.committees[0].laplace.size() < 10);
}

}  // namespace problems_to_fit
