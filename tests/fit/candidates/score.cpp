#include "accrete/fit/candidates/score.hpp"

#include "support/fixtures.hpp"

namespace scoring {

using detail::Cases, detail::prefers, detail::Scores;

/// Of predictions in the user's units, from a model that works through this map.
Scores scores_of(const Vector& actual, const Vector& predicted, const ScalarMap& map = {}) {
  Cases cases;
  for (Index p = 0; p < actual.size(); ++p) {
    const double u = map.inverse()(predicted[p]);
    cases.push_back({{u}, actual[p], map.inverse()(actual[p]) - u, 1});
  }
  return detail::score_output({.map = map}, cases, 1);
}

TEST_CASE("the rule sees a perfect fit on five rows, and two perfect fits tie") {
  const Vector y = Vector::LinSpaced(5, -1, 1);
  const Scores perfect = scores_of(y, y);
  CHECK(prefers(perfect, scores_of(y, Vector::Zero(5)), {2}));
  CHECK(!prefers(perfect, scores_of(y, y.array() + 1e-13), {2}));
}

TEST_CASE("the rule seldom sees anything in noise") {
  int fooled = 0;
  for (int draw = 0; draw < 200; ++draw) {
    const Vector y = random_vector(30, draw);
    fooled += prefers(scores_of(y, random_vector(30, 1000 + draw, 0.3)),
                      scores_of(y, Vector::Zero(30)), {2});
  }
  CHECK(fooled <= 4);
}

TEST_CASE("one wild row does not hide a better fit of the others") {
  Vector y = random_vector(40, 1);
  const Vector close = y + random_vector(40, 2, 0.05);
  y[0] = 1e4;
  CHECK(prefers(scores_of(y, close), scores_of(y, Vector::Zero(40)), {2}));
}

TEST_CASE("the same predictions are likelier on the scale where their noise is even") {
  const Vector truth = (2 * random_vector(300, 1)).array().exp();
  const ScalarMap exponential{.low = -30, .high = 30, .curve = Curve::exp};
  const Vector proportional = truth.array() * (1 + random_vector(300, 2, 0.01).array());
  const Vector constant = truth + random_vector(300, 2, 1e-4);
  CHECK(prefers(scores_of(proportional, truth, exponential), scores_of(proportional, truth), {2}));
  CHECK(prefers(scores_of(constant, truth), scores_of(constant, truth, exponential), {2}));
}

TEST_CASE("a clearly larger squared error vetoes a likelier model") {
  Scores holder(100, {1, 1, 1});
  Scores challenger(100, {0.5, 1, 1});
  CHECK(prefers(challenger, holder, {2}));
  for (int p = 0; p < 20; ++p) challenger[p].square = 5;
  CHECK(!prefers(challenger, holder, {2}));
}

TEST_CASE("copies of rows are no further evidence") {
  const Vector gains = random_vector(400, 3).array() + 0.2;
  Scores holder;
  for (const double gain : gains) holder.push_back({gain, 1, 1});
  const Scores challenger(400, {0, 1, 1});
  CHECK(prefers(challenger, holder, {2}, 1));
  CHECK(!prefers(challenger, holder, {2}, 0.1));
}

}  // namespace scoring
