// Fits with periods.

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("a periodic target is right across the end of its period, and its claims hold") {
  Random random(1);
  const double origin = GENERATE(0.0, -12.0);
  const Formula hours = [](const Row& r) { return 30 * r[0] + 5 * r[1] * r[1]; };
  const Formula read = [&](const Row& r) {
    return wrapped(hours(r) + 0.2 * random.normal(), origin, 24);
  };
  const TableOf<double> x = scattered(300, unit_box(2), random);
  TableOf<double> y(x.rows(), 2);
  y << values_of(read, x), 3 * x.col(1);
  FitTrace trace;
  Model<double> model = fit(x, y, {.trace = &trace, .target_periods = {{0, 24}}});
  CHECK(trace.actual.cols() == 2);
  CHECK((trace.actual - trace.predicted).cwiseAbs().maxCoeff() < 1.5);

  const TableOf<double> fresh = scattered(2000, unit_box(2), random);
  TableOf<double> truth(fresh.rows(), 2);
  truth << values_of(read, fresh), 3 * fresh.col(1);
  const TableOf<double> predicted = model.predict(fresh);
  CHECK(predicted.col(0).minCoeff() >= origin);
  CHECK(predicted.col(0).maxCoeff() <= origin + 24);
  CHECK(largest_difference(predicted.col(1), truth.col(1)) < 1e-6);
  const auto holds_its_claims = [&](const Model<double>& claimant) {
    const Metrics::Target found = score(claimant, fresh, truth).targets[0];
    CHECK(found.rmse < 0.25);
    CHECK(found.rmse == Approx(claimed_error(claimant)).epsilon(0.25));
    CHECK(found.coverage == Approx(0.9).margin(0.07));
  };
  holds_its_claims(model);
  holds_its_claims(fit(x, y, {.start = &model.parts()}));
  model.recalibrate(fresh.topRows(500), truth.topRows(500));
  holds_its_claims(model);
}

TEST_CASE("a periodic input has no seam, and is trusted on the arc that the data cover") {
  Random random(2);
  const Formula lift = [](const Row& r) { return std::sin(r[0] * std::numbers::pi / 90) + r[1]; };
  const auto fitted = [&](double from, double to) {
    TableOf<double> x = scattered(60, {{from, to}, {0, 1}}, random);
    for (double& angle : x.col(0)) angle = wrapped(angle, 0, 360);
    return fit(x, values_of(lift, x), {.input_periods = {{0, 360}}});
  };
  TableOf<double> asked(4, 2);
  asked << 0, 0.5, 360, 0.5, -3590, 0.5, 180, 0.5;
  const Assessment<double> round = fitted(0, 360).assess(asked);
  CHECK(round.value(0, 0) == Approx(round.value(1, 0)).margin(1e-12));
  CHECK(largest_difference(round.value, values_of(lift, asked)) < 0.01);
  CHECK(round.status == std::vector<Status>(4));

  const Assessment<double> arc = fitted(-40, 40).assess(asked);
  CHECK(largest_difference(arc.value.topRows(3), values_of(lift, asked.topRows(3))) < 0.01);
  CHECK(arc.status == std::vector<Status>{{}, {}, {}, {Trust::out_of_range, 0}});
}

TEST_CASE("derivatives serve periodic inputs and targets too") {
  Random random(3);
  const Formula turn = [](const Row& r) { return r[0] + 0.8 * std::sin(r[0]) * r[1]; };
  const double period = 2 * std::numbers::pi;
  const Box box{{0, period}, {0, 1}};
  const TableOf<double> x = scattered(14, box, random);
  const TableOf<double> fresh = scattered(300, box, random);
  FitOptions options{.input_periods = {{0, period}}, .target_periods = {{0, period}}};
  const auto error = [&] {
    return score(fit(x, values_of(turn, x), options), fresh, values_of(turn, fresh))
        .targets[0]
        .rmse;
  };
  const double without = error();
  options.derivatives = gradients(gradients_of(turn, x));
  CHECK(error() < without / 3);
}

}  // namespace problems_to_fit
