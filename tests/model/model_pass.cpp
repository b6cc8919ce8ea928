#include "accrete/model/model_pass.hpp"

#include "support/fixtures.hpp"
#include "support/models.hpp"

namespace model_passes {

/// slope·x + threshold
Network line(double slope, double threshold) {
  return {{1, {{}, true}, 1, activation_table<Tanh>}, Eigen::Vector2d(slope, threshold)};
}

TEST_CASE("an interval adds noise, spread, a taught variance, leverage and gaps") {
  const Committee committee{.features = {Feature{}},
                            .outputs = {{.interval = {{0}, {0.5}, 2, 3, {1}, {4}}}},
                            .members = {line(1, 0), line(3, 2)},
                            .laplace = Matrix{{1, 0}, {0.5, 1}},
                            .gaps = {{Feature::ramp(0, 1, 5)}, Matrix{{8}}},
                            .log_variance = line(0.5, 0)};
  const Model<double> model({{{samples::number("x", 0, 9)}, {{"y"}}}, {committee}});
  // At x = 2 the members give 2 and 8, the basis is (2, 1) and the ramp is at 1/4.
  const double deviation = std::sqrt(0.5 + 2 * (18 + std::exp(1)) + 3 * (4 + 4) + 8 * 0.75 * 0.75);
  const Assessment<double> found = model.assess(Matrix{{2}}, 0.5);
  CHECK(found.value(0, 0) == 5);
  CHECK(found.low(0, 0) == Approx(5 - deviation).epsilon(1e-13));
  CHECK(found.high(0, 0) == Approx(5 + 4 * deviation).epsilon(1e-13));
}

TEST_CASE("each target comes from its own committee, whatever their order") {
  const Committee first{{Feature{.input = 1}}, {{.target = 1}}, {line(10, 0)}};
  const Committee second{{Feature{.input = 0}}, {{.target = 0}}, {line(-1, 0)}};
  const Model<double> model(
      {{{samples::number("a", 0, 9), samples::number("b", 0, 9)}, {{"y"}, {"z"}}},
       {first, second}});
  CHECK(model.predict(Matrix{{2, 3}}) == Matrix{{-2, 30}});
  CHECK(model.explain(Matrix{{2, 3}}).jacobian == Matrix{{-1, 0}, {0, 10}});
}

}  // namespace model_passes
