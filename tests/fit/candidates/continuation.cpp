// Carrying on from a model.

#include "accrete/fit/candidates/continuation.hpp"

#include "support/problems.hpp"

namespace problems_to_fit {

TEST_CASE("carrying on is safe", "[long]") {
  Random random(1);
  const Formula f = noisy(hill, 0.02, random);
  const TableOf<double> x = scattered(600, unit_box(3), random);
  const TableOf<double> fresh = scattered(2000, unit_box(3), random);
  const Model<double> start = fit(x, values_of(f, x));
  const double before = Outcome(start, fresh, hill).rmse();
  const auto carried_on = [&](Index rows, const Box& box, const Formula& formula) {
    const TableOf<double> more = scattered(rows, box, random);
    return fit(more, values_of(formula, more), {.start = &start.parts()});
  };

  for (const Index rows : {5, 20, 80}) {
    // A few more rows, all in one corner, cost nothing elsewhere.
    const Model<double> model = carried_on(rows, Box(3, {0, 0.3}), f);
    CHECK(Outcome(model, fresh, hill).rmse() < 1.5 * before);
    CHECK(Outcome(model, fresh, f).coverage() > 0.85);
    CHECK(score(model, fresh, values_of(hill, fresh)).flagged < 40);
    CHECK_THAT(model.summary(), mentions("the starting model: "));
  }

  const Formula other_unit = [](const Row& r) { return 0.8 * hill(r) - 0.4; };
  const Model<double> adjusted = carried_on(8, unit_box(3), noisy(other_unit, 0.016, random));
  CHECK(Outcome(adjusted, fresh, other_unit).rmse() < 0.02);
  CHECK_THAT(adjusted.summary(), mentions("with a gain and an offset"));
  CHECK(adjusted.parts().summary.start_error[0] > 0.3);

  const Formula aged = [](const Row& r) { return hill(r) + 0.3 * r[0] * r[2]; };
  const Model<double> trained = carried_on(60, unit_box(3), noisy(aged, 0.02, random));
  CHECK(Outcome(trained, fresh, aged).rmse() < 0.02);
  CHECK_THAT(trained.summary(), mentions("trained further"));
}

TEST_CASE("a gain from a narrow range is less sure far from it") {
  detail::Cases cases;
  for (int k = 0; k < 10; ++k) cases.push_back({{1 + 0.1 * (k % 2)}, 0, k < 5 ? 0.01 : -0.01, 1});
  IntervalRule rule{.noise = {1e-4}, .below = {2}, .above = {2}};
  detail::add_doubt_of_line(rule, cases);
  // By least squares the slope's variance is 0.01²/(10·0.05²).
  CHECK(rule.deviation({-2}) == Approx(std::sqrt(1.1e-4 + 3.05 * 3.05 * 0.004)).epsilon(0.01));
  CHECK(rule.deviation({1}) < 0.012);
}

TEST_CASE("a level that the model to start from lacks is an error, even without categories") {
  Random random(2);
  TableOf<double> x = scattered(40, unit_box(2), random);
  x.col(1) = x.col(1).array().round();
  const Vector y = x.rowwise().sum();
  const Model<double> start = fit(x, y, {.categories = {{1, {"a", "b"}}}});
  x(5, 1) = GENERATE(2.0, 1e9, -1.0, 0.5);
  CHECK_THROWS_WITH(fit(x, y, {.start = &start.parts()}),
                    mentions("not the index of one of its 2 levels"));
}

TEST_CASE("a few fine runs correct a coarse model that errs by a gain and a plane") {
  Random random(4);
  const Formula coarse = [](const Row& r) { return 0.6 * hill(r) + r[0] - 0.5 * r[2]; };
  const TableOf<double> many = scattered(150, unit_box(3), random);
  const Model<double> start = fit(many, values_of(coarse, many));
  const TableOf<double> few = scattered(12, unit_box(3), random);
  const Model<double> model = fit(few, values_of(hill, few), {.start = &start.parts()});
  CHECK(Outcome(model, scattered(500, unit_box(3), random), hill).error() < 0.005);
  CHECK_THAT(model.summary(), mentions("with a gain and a plane"));

  // The coarse model's errors are thousands of times smaller than those of a rough correction.
  const Formula fine = [&](const Row& r) { return coarse(r) + 0.5 * std::sin(9 * r[0]); };
  const Model<double> rough = fit(few, values_of(fine, few), {.start = &start.parts()});
  const Assessment<double> seen = rough.assess(many, 0.9);
  CHECK((seen.high - seen.low).maxCoeff() < 5);
  CHECK(Outcome(rough, many, fine).coverage() > 0.7);

  // Fine runs in a part of the range vouch for that part alone.
  const TableOf<double> part = scattered(15, {{0, 0.4}, {0, 1}, {0, 1}}, random);
  const Model<double> local = fit(part, values_of(fine, part), {.start = &start.parts()});
  const std::vector<Status> status =
      local.assess(TableOf<double>{{0.2, 0.5, 0.5}, {0.8, 0.5, 0.5}}, 0.9).status;
  CHECK(status[0].ok());
  CHECK(status[1].trust == Trust::out_of_range);
  CHECK_THAT(warnings_of(local), mentions("trusted only as far as they go: x1 from"));
}

}  // namespace problems_to_fit
