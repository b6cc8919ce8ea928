#include "support/fixtures.hpp"

TEST_CASE("with the hidden weights frozen, conjugate gradient reaches OWO's solution") {
  const auto data = smooth_data(100, 4, 1);
  auto iterated = make_mlp(data, {.hidden = {3}}, NetControl{.deviation = 3});
  auto solved = iterated;
  const Report report = train(iterated, data, ConjugateGradient{.start_with_owo = false},
                              {.max_iterations = 8, .frozen_units = 3});
  CHECK(report.mse == Approx(train(solved, data, Owo{}).mse).epsilon(1e-8));
}
