// Wrong rows, and rows that only look wrong.

#include "accrete/fit/glitches.hpp"

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("scores stand apart only beyond a gap") {
  Random random(1);
  detail::ScoreHistogram gaussian;
  detail::ScoreHistogram skewed;
  for (int k = 0; k < 20'000; ++k) {
    gaussian.add(random.normal());
    skewed.add(std::exp(random.normal()));
  }
  CHECK(gaussian.threshold(4) == huge);
  CHECK(skewed.threshold(4) > 30);
  for (int k = 0; k < 100; ++k) gaussian.add(15 + k);
  CHECK(gaussian.threshold(4) > 4);
  CHECK(gaussian.threshold(4) <= 15);
}

TEST_CASE("a gross glitch among a few replicates cannot hide in the errors it causes", "[long]") {
  Random random(7);
  const Formula line = [](const Row& r) { return 40 - 2 * r[0]; };
  const TableOf<double> x = grid(5, {{1, 13}}).replicate(3, 1);
  Vector y = values_of(noisy(line, 0.1, random), x);
  const std::vector<Index> wrong =
      GENERATE(std::vector<Index>{6}, std::vector<Index>{4}, std::vector<Index>{2, 13});
  y(wrong) *= wrong.size() > 1 ? 10 : 2;
  const Model<double> model = fit(x, y);
  CHECK(rows_set_aside(model) == wrong);
  CHECK(Outcome(model, x, line).rmse() < 0.1);
}

TEST_CASE("a very long tail that has no logarithm is not cut off", "[long]") {
  Random random(9);
  const TableOf<double> x = scattered(300, unit_box(2), random);
  const Vector y = values_of([&](const Row&) { return std::exp(1.5 * random.normal()) - 1; }, x);
  CHECK(rows_set_aside(fit(x, y)).size() <= 2);
}

TEST_CASE("rough rows with small weights are no glitches", "[long]") {
  Random random(8);
  const TableOf<double> x = scattered(120, unit_box(3), random);
  Vector y = values_of(hill, x);
  Vector weights(x.rows());
  for (Index p = 0; p < x.rows(); ++p) {
    const double deviation = p % 3 == 0 ? 0.4 : 0.01;
    y[p] += deviation * random.normal();
    weights[p] = 1 / (deviation * deviation);
  }
  const Model<double> model = fit(x, y, {.weights = weights});
  CHECK(rows_set_aside(model).empty());
  CHECK_THAT(model.summary(), mentions("weighted"));
}

TEST_CASE("glitches are set aside and listed, unless all rows are to be kept", "[long]") {
  Random random(2);
  const TableOf<double> x = scattered(400, unit_box(3), random);
  const TableOf<double> fresh = scattered(1000, unit_box(3), random);
  const Vector clean = values_of(noisy(hill, 0.02, random), x);
  const double step = GENERATE(0.6, -1e5);
  Vector y = clean;
  std::vector<Index> wrong;
  for (Index p = 7; p < y.size(); p += 31) y[wrong.emplace_back(p)] += step;

  const Model<double> model = fit(x, y);
  CHECK(rows_set_aside(model) == wrong);
  CHECK(Outcome(model, fresh, hill).rmse() < 1.3 * Outcome(fit(x, clean), fresh, hill).rmse());
  CHECK(claimed_error(model) == Approx(0.02).epsilon(0.25));
  CHECK(model.parts().summary.error_with_set_aside[0] ==
        Approx(std::abs(step) * std::sqrt(13.0 / 400)).epsilon(0.1));
  CHECK_THAT(model.summary(), mentions("rows 7, 38, 69"));

  const Model<double> unfiltered = fit(x, y, {.effort = Effort::quick, .keep_all = true});
  CHECK(rows_set_aside(unfiltered).empty());
  CHECK(claimed_error(unfiltered) > 0.1 * std::abs(step));
}

TEST_CASE("one slip of the hand in a short table is found", "[long]") {
  Random random(3);
  const Formula line = [](const Row& x) { return 3 + 2 * x[0]; };
  const TableOf<double> x = grid(15, {{1, 15}});
  Vector y = values_of(noisy(line, 0.05, random), x);
  y[6] *= 10;
  const Model<double> model = fit(x, y);
  CHECK(rows_set_aside(model) == std::vector<Index>{6});
  CHECK(Outcome(model, x, line).rmse() < 0.05);
}

TEST_CASE("a glitch is found whichever fold it falls in", "[long]") {
  Random random(GENERATE(1, 2, 3, 4, 5, 6));
  const TableOf<double> x = scattered(500, unit_box(3), random);
  Vector y = values_of(noisy(hill, 0.02, random), x);
  y[33] = 25;
  const Model<double> model = fit(x, y, {.effort = Effort::quick});
  CHECK_THAT(rows_set_aside(model), Catch::VectorContains(Index{33}));
  CHECK(Outcome(model, scattered(1000, unit_box(3), random), hill).error() < 0.05);
}

TEST_CASE("a narrow notch that several rows agree on is kept, and drawn", "[long]") {
  Random random(4);
  const Formula response = noisy(
      [](const Row& x) { return x[0] * x[2] - 9 * (std::abs(x[1] - 0.3) < 0.004); }, 0.03, random);
  const TableOf<double> x = scattered(1200, unit_box(3), random);
  const Model<double> model = fit(x, values_of(response, x));
  CHECK(rows_set_aside(model).empty());
  CHECK(model.predict(Eigen::RowVector3d(0.5, 0.3, 0.5))(0, 0) == Approx(-8.75).margin(2));
  CHECK(claimed_error(model) >
        Outcome(model, scattered(20'000, unit_box(3), random), response).rmse() / 4);
}

TEST_CASE("the rows along a cliff, and in a well, are not glitches", "[long]") {
  Random random(5);
  const Formula cliff = [](const Row& x) { return 2 * (x[0] - x[1] > 0.2) + x[2]; };
  const Formula well = [](const Row& x) {
    return std::exp(-30 * (x.array() - 0.4).square().sum());
  };
  for (const Formula& f : {cliff, well}) {
    const TableOf<double> x = scattered(70, unit_box(3), random);
    CHECK(rows_set_aside(fit(x, values_of(f, x))).empty());
  }
}

TEST_CASE("far rows that lie on the plane of the others are believed", "[long]") {
  Random random(6);
  const Formula plane = [](const Row& x) { return 1 + x[0] - 4 * x[1]; };
  TableOf<double> x = scattered(120, unit_box(2), random);
  x.bottomRows(2) << -60, 0.5, 0.3, 35;
  const Model<double> model = fit(x, values_of(noisy(plane, 0.01, random), x));
  CHECK(rows_set_aside(model).empty());
  CHECK(Outcome(model, x.bottomRows(2), plane).worst_relative() < 0.01);
}

TEST_CASE("runs that failed with a value of 0 are set aside", "[long]") {
  Random random(7);
  const Formula thrust = [](const Row& x) { return 50 * (2 + hill(x)); };
  const TableOf<double> x = scattered(120, unit_box(3), random);
  Vector y = values_of(thrust, x);
  for (Index p = 0; p < y.size(); p += 4) y[p] = 0;
  const Model<double> model = fit(x, y);
  CHECK(rows_set_aside(model).size() == 30);
  CHECK(Outcome(model, scattered(500, unit_box(3), random), thrust).error() < 0.02);
}

TEST_CASE("a pulse at the end of a long quiet record is fitted at quick effort", "[long]") {
  const Formula pulse = [](const Row& x) {
    return 2 - 25 * std::exp(3 * (x[0] - 20)) * std::sin(4 * x[0]);
  };
  const TableOf<double> x = grid(700, {{0, 20}});
  CHECK(Outcome(fit(x, values_of(pulse, x), {.effort = Effort::quick}), x, pulse).error() < 0.2);
}

TEST_CASE("a spot on a grid is kept, and the intervals reach it", "[long]") {
  Random random(9);
  const Formula spot = [](const Row& x) {
    return x[0] - x[1] - 8 * std::exp(-(x - Row::Constant(2, 0.25)).squaredNorm() / 0.002);
  };
  const TableOf<double> x = grid(13, unit_box(2));
  const Model<double> model =
      fit(x, values_of(noisy(spot, 0.01, random), x), {.keep_all = GENERATE(false, true)});
  CHECK(rows_set_aside(model).empty());
  CHECK(Outcome(model, scattered(300, Box(2, {0.2, 0.3}), random), spot).coverage() > 0.85);
}

}  // namespace problems_to_fit
