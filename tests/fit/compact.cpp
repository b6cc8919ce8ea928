#include "accrete/fit/compact.hpp"

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("the smallest model is one network, nearly as good and as honest", "[long]") {
  Random random(1);
  const Formula f = noisy(hill, 0.03, random);
  const TableOf<double> x = scattered(600, unit_box(3), random);
  const Vector y = values_of(f, x);
  const TableOf<double> fresh = scattered(4000, unit_box(3), random);
  const Vector truth = values_of(f, fresh);
  const Model<double> full = fit(x, y);
  const double error = Outcome(full, fresh, truth).rmse();

  const bool limited = GENERATE(false, true);
  const Model<double> model =
      fit(x, y, limited ? FitOptions{.max_weights = 45} : FitOptions{.smallest = true});
  const Outcome outcome(model, fresh, truth);
  CHECK(model.parts().committees[0].members.size() == 1);
  CHECK(model.parts().weights() <= (limited ? 45 : full.parts().weights() / 5));
  CHECK(outcome.rmse() < 1.07 * error);
  CHECK(outcome.coverage() == Approx(0.9).margin(0.04));
  CHECK(claimed_error(model) == Approx(outcome.rmse()).epsilon(0.12));
  CHECK(model.parts().domain.shapes.size() < full.parts().domain.shapes.size() / 2);
}

TEST_CASE("a limit that costs accuracy shows in the claims of every target", "[long]") {
  Random random(2);
  const auto table = [&](const TableOf<double>& x) {
    TableOf<double> y(x.rows(), 2);
    y << values_of([](const Row& r) { return std::sin(7 * r[0] * r[1]); }, x),
        values_of(noisy([](const Row& r) { return std::exp(3 * r[1]); }, 0.5, random), x);
    return y;
  };
  const TableOf<double> x = scattered(200, unit_box(2), random);
  const TableOf<double> fresh = scattered(2000, unit_box(2), random);
  const TableOf<double> truth = table(fresh);
  const Model<double> model = fit(x, table(x), {.max_weights = 20});
  CHECK(model.parts().weights() <= 20);
  for (const Index m : {0, 1}) {
    const Outcome outcome(model, fresh, truth.col(m), m);
    CHECK(model.parts().summary.error[m] == Approx(outcome.rmse()).epsilon(0.35));
    CHECK(outcome.coverage() > 0.85);
  }
}

TEST_CASE("a small classifier keeps the probabilities", "[long]") {
  Random random(3);
  const Formula label = [&](const Row& r) {
    return std::floor(std::clamp(2 * hill(r) + 0.3 * random.normal(), -1.0, 1.0));
  };
  const TableOf<double> x = scattered(800, unit_box(3), random);
  const Vector y = values_of(label, x);
  const TableOf<double> fresh = scattered(1000, unit_box(3), random);
  const Model<double> full = fit(x, y, {.classes = true});
  const Model<double> model = fit(x, y, {.classes = true, .smallest = true});
  CHECK(model.parts().weights() <= full.parts().weights() / 2);
  CHECK((model.probabilities(fresh) - full.probabilities(fresh)).cwiseAbs().mean() < 0.03);
}

}  // namespace problems_to_fit
