// Values that span decades, or have a natural floor.

#include "support/problems.hpp"

namespace problems_to_fit {

inline Formula with_relative_noise(Formula f, double share, Random& random) {
  return [f = std::move(f), share, &random](const Row& x) {
    return f(x) * (1 + share * random.normal());
  };
}

TEST_CASE("a power law over five decades is right at both ends", "[long]") {
  Random random(1);
  const Formula drag = [](const Row& x) { return 24 * std::pow(x[0], -0.7); };
  const auto speeds = [&](Index rows) -> TableOf<double> {
    return scattered(rows, {{-4, 8}}, random).array().exp();
  };
  const TableOf<double> x = speeds(200);
  const Model<double> model = fit(x, values_of(with_relative_noise(drag, 0.02, random), x));
  CHECK(Outcome(model, speeds(300), drag).worst_relative() < 0.02);
  CHECK_THAT(model.summary(), mentions("log(y1), log(x1)"));
  CHECK(model.explain(Vector::Zero(1)).status.trust == Trust::out_of_range);
}

TEST_CASE("a bent calibration that is weighted by its precision holds at every standard",
          "[long]") {
  Random random(2);
  const Formula response = [](const Row& x) { return 40 * x[0] / (1 + x[0] / 900); };
  const TableOf<double> x = grid(13, {{-2, 7}}).array().exp().replicate(3, 1);
  const Vector y = values_of(with_relative_noise(response, 0.01, random), x);
  const Model<double> model = fit(x, y, {.weights = Vector(y.array().pow(-2))});
  const Outcome outcome(model, TableOf<double>{{0.2}, {9}, {800}}, response);
  CHECK(outcome.worst_relative() < 0.03);
  CHECK(outcome.coverage() == 1);
  CHECK(model.parts().summary.rows == 39);
}

TEST_CASE("a vapour pressure is found under its logarithm", "[long]") {
  Random random(3);
  const Formula antoine = [](const Row& x) { return std::exp(18.3 - 3816 / (x[0] - 46)); };
  const TableOf<double> x = scattered(60, {{200, 450}}, random);
  const Model<double> model = fit(x, values_of(with_relative_noise(antoine, 0.005, random), x));
  CHECK(Outcome(model, grid(50, {{210, 440}}), antoine).worst_relative() < 0.02);
}

TEST_CASE("a product of powers and an exponential keeps its bounds above 0", "[long]") {
  Random random(4);
  const Formula creep = [](const Row& x) {
    return std::pow(x[0], 4.5) * std::exp(-9000 / x[1]) / x[2];
  };
  const Box box{{5, 80}, {500, 1100}, {0.01, 1}};
  const TableOf<double> x = scattered(150, box, random);
  const Outcome outcome(fit(x, values_of(creep, x)), scattered(500, box, random), creep);
  CHECK(outcome.worst_relative() < 0.03);
  CHECK(outcome.low.minCoeff() > 0);
}

TEST_CASE("an amount that is often 0 is never predicted below it", "[long]") {
  Random random(5);
  const Formula runoff = [&](const Row& x) {
    return std::max(0.0, 3 * hill(x) + 0.3 * random.normal());
  };
  const TableOf<double> x = scattered(600, unit_box(3), random);
  const Model<double> model = fit(x, values_of(runoff, x));
  const Outcome outcome(model, scattered(3000, unit_box(3), random), runoff);
  CHECK(outcome.low.minCoeff() == 0);
  CHECK(outcome.value.minCoeff() >= 0);
  CHECK(outcome.error() < 0.27);
  CHECK(outcome.coverage() > 0.87);
  CHECK(rows_set_aside(model).empty());
}

TEST_CASE("a real tail is kept: the value is the mean, and the interval is skewed", "[long]") {
  Random random(6);
  const Formula delay =
      GENERATE(true, false)
          ? Formula([&](const Row& x) { return hill(x) - std::log(1 - random.uniform()); })
          : Formula([&](const Row& x) { return std::exp(hill(x) + 0.7 * random.normal()); });
  const TableOf<double> x = scattered(1900, unit_box(3), random);
  const Model<double> model = fit(x, values_of(delay, x));
  const Outcome outcome(model, scattered(10'000, unit_box(3), random), delay);
  CHECK(outcome.value.mean() == Approx(outcome.truth.mean()).epsilon(0.06));
  CHECK(outcome.below() == Approx(0.05).margin(0.025));
  CHECK(outcome.above() == Approx(0.05).margin(0.025));
}

}  // namespace problems_to_fit
