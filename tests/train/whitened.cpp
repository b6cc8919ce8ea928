#include "support/fixtures.hpp"

// What docs/policies.md offers to people who write a trainer.

namespace {

/// Conjugate gradient on whitened inputs, by each way of giving the settings.
struct WhitenedGradient {
  int form = 0;

  WhitenedState start(Objective& objective) const {
    const auto inner = [](Objective& white) { return AnyState(ConjugateGradient{}.start(white)); };
    if (form == 0) return {objective.problem(), {}, inner};
    if (form == 1) return {objective.problem(), {.precision = Precision::full}, inner};
    return {objective.problem(), {.ridge = 0, .spread_rows = true}, inner};
  }
};

}  // namespace

TEST_CASE("a user's trainer can run on whitened inputs") {
  const auto data = smooth_data<double>(60, 3, 2);
  auto net = make_mlp(data, {.hidden = {6}});
  const Report report =
      train(net, data, WhitenedGradient{GENERATE(0, 1, 2)}, {.max_iterations = 50});
  CHECK(report.mse < 0.2 * report.initial_mse);
}
