// Fits with derivatives, sound and unsound.

#include "support/problems.hpp"

namespace problems_to_fit {

struct WithSlopes {
  explicit WithSlopes(Formula formula = hill, const Box& box = unit_box(3), Index rows = 16)
      : f(std::move(formula)),
        x(scattered(rows, box, random)),
        fresh(scattered(500, box, random)),
        slopes(gradients_of(f, x)) {}

  Model<double> plain() const { return fit(x, values_of(f, x)); }
  Model<double> enhanced() const {
    return fit(x, values_of(f, x), {.derivatives = gradients(slopes)});
  }
  double error(const Model<double>& model) const { return Outcome(model, fresh, f).error(); }

  Random random{3};
  Formula f;
  TableOf<double> x;
  TableOf<double> fresh;
  TableOf<double> slopes;
};

TEST_CASE("derivatives cut the error of a few runs, with some missing and on curved scales") {
  const Formula flow = [](const Row& r) { return std::pow(r[0], 2.5) / (r[1] + r[0] * r[2]); };
  WithSlopes runs = GENERATE(false, true) ? WithSlopes() : WithSlopes(flow, Box(3, {1, 10}));
  for (Index cell = 0; cell < runs.slopes.size(); cell += 7) runs.slopes.data()[cell] = missing;
  const Model<double> model = runs.enhanced();
  CHECK(runs.error(model) < runs.error(runs.plain()) / 3);
  CHECK(Outcome(model, runs.fresh, runs.f).coverage() > 0.7);
  CHECK(warnings_of(model).empty());
  CHECK_THAT(model.summary(), mentions("with the derivatives"));
}

TEST_CASE("derivatives with a wrong sign or unit are named, and the others are used") {
  WithSlopes runs;
  const double factor = GENERATE(-1.0, 1000.0, 1 / 57.3);
  runs.slopes.col(0) *= factor;
  const Model<double> model = runs.enhanced();
  CHECK_THAT(warnings_of(model),
             mentions("contradict") && mentions("dy1/dx1") && !mentions("dy1/dx2"));
  CHECK(runs.error(model) < runs.error(runs.plain()));
}

TEST_CASE("a wrong sign is found in a power law, whose slopes are constant in logarithms") {
  WithSlopes runs([](const Row& r) { return r[0] / (r[1] * r[1]); }, Box(2, {0.3, 10}), 24);
  runs.slopes.col(0) *= -1;
  CHECK_THAT(warnings_of(runs.enhanced()), mentions("dy1/dx1 (-1)") && !mentions("dy1/dx2"));
}

TEST_CASE("derivatives that go against a declared trend are named") {
  const WithSlopes runs([](const Row& r) { return std::sin(2.5 * r[0]) + r[1]; }, unit_box(2));
  const Model<double> model = fit(runs.x, values_of(runs.f, runs.x),
                                  {.derivatives = gradients(runs.slopes), .rising = {{0}, {1}}});
  CHECK_THAT(warnings_of(model), mentions("which the model keeps: dy1/dx1."));
}

TEST_CASE("one wild derivative costs only itself") {
  WithSlopes runs;
  runs.slopes(5, 1) = 1e30;
  const Model<double> model = runs.enhanced();
  CHECK_THAT(warnings_of(model), mentions("dy1/dx2 beyond") && !mentions("contradict"));
  CHECK(runs.error(model) < runs.error(runs.plain()) / 3);
}

TEST_CASE("true derivatives of a function that turns between the runs are not refuted") {
  const Formula ripples = [](const Row& r) {
    return std::sin(7 * r[0]) * std::cos(5 * r[1] + 3 * r[2]);
  };
  CHECK(warnings_of(WithSlopes(ripples).enhanced()).empty());
}

}  // namespace problems_to_fit
