// Fits with trends and bounds.

#include "support/problems.hpp"

namespace problems_to_fit {

/// How often a value or an interval's end leaves its bounds or goes against a trend, near the unit
/// box and up to a thousand times as far out.
Index breaches(const Model<double>& model) {
  Random random(1);
  TableOf<double> x = random_table(600, model.inputs(), 2);
  for (Index p = 0; p < x.rows(); ++p)
    x.row(p) = 0.5 + x.row(p).array() * std::pow(10, 4 * random.uniform() - 1);
  Index count = 0;
  const Assessment<double> here = model.assess(x, 0.999);
  for (Index i = 0; i < x.cols(); ++i) {
    TableOf<double> moved = x;
    for (double& value : moved.col(i)) value += std::pow(10, 4 * random.uniform() - 3);
    const Assessment<double> there = model.assess(moved, 0.999);
    for (Index m = 0; m < model.targets(); ++m) {
      const TargetColumn& target = model.encoding().targets[m];
      for (const auto part :
           {&Assessment<double>::value, &Assessment<double>::low, &Assessment<double>::high}) {
        const Eigen::ArrayXd before = (here.*part).col(m);
        const Eigen::ArrayXd rise = target.trend(i) * ((there.*part).col(m).array() - before);
        count += (!(before >= target.low && before <= target.high &&
                    rise >= -1e-12 * (1 + before.abs())))
                     .count();
      }
    }
  }
  return count;
}

TEST_CASE("declared shapes hold everywhere, whatever the data", "[long]") {
  const Index rows = GENERATE(6, 27, 150, 2500);
  CAPTURE(rows);
  Random random(rows);
  const TableOf<double> x =
      rows == 27 ? grid(3, unit_box(3)) : scattered(rows, unit_box(3), random);
  TableOf<double> y(rows, 2);
  for (Index p = 0; p < rows; ++p) {
    y(p, 0) = std::clamp(
        x(p, 0) - x(p, 1) + 0.2 * std::sin(9 * x(p, 0)) + 0.1 * x(p, 0) * random.normal(), -0.5,
        0.6);
    y(p, 1) = std::exp(3 * x(p, 0) + hill(x.row(p)));
  }
  const FitOptions options{.effort = rows > 200 ? Effort::quick : Effort::normal,
                           .rising = {{0}},
                           .falling = {{1, 0}},
                           .bounds = {{0, -0.5, 0.6}}};
  Model<double> model = fit(x, y, options);
  CHECK(model.encoding().targets[1].falling.empty());
  CHECK(breaches(model) == 0);
  if (rows != 150) return;

  CHECK(breaches(fit(x, y.col(0), {.smallest = true, .rising = {{0}}, .falling = {{1}}})) == 0);
  const TableOf<double> tilted = 0.5 * y - 0.2 * x.leftCols(2);
  CHECK(breaches(fit(x, tilted, {.start = &model.parts()})) == 0);
  model.recalibrate(x, tilted);
  CHECK(breaches(model) == 0);
}

TEST_CASE("a true trend costs no accuracy, and its intervals cover") {
  const Formula uptake = [](const Row& r) {
    return 1 / (1 + std::exp(6 - 9 * r[0] * std::sqrt(r[1] + r[2])));
  };
  Random random(2);
  const TableOf<double> x = scattered(80, unit_box(3), random);
  const TableOf<double> fresh = scattered(1000, unit_box(3), random);
  const Formula measured = noisy(uptake, 0.03, random);
  const Vector y = values_of(measured, x);
  const Model<double> model = fit(x, y, {.rising = {{0}, {1}, {2}}});
  CHECK(Outcome(model, fresh, uptake).rmse() < 1.3 * Outcome(fit(x, y), fresh, uptake).rmse());
  CHECK(Outcome(model, fresh, measured).coverage() > 0.8);
  CHECK(warnings_of(model).empty());
  CHECK_THAT(model.summary(), mentions("Declared: y1 rises with x1, x2, x3"));
}

TEST_CASE("data that contradict a trend are reported, by its name") {
  Random random(3);
  const TableOf<double> x = scattered(50, unit_box(2), random);
  const Formula f = noisy([](const Row& r) { return r[0] + std::sin(3 * r[1]); }, 0.02, random);
  const Model<double> model = fit(x, values_of(f, x), {.rising = {{0}, {1}}});
  CHECK_THAT(warnings_of(model), mentions("contradict that y1 rises with x2") && !mentions("x1"));
  CHECK(breaches(model) == 0);
}

}  // namespace problems_to_fit
