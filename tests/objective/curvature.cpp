#include "support/fixtures.hpp"

TEST_CASE("the line curvature is exact where the outputs are linear in the weights") {
  const bool classes = GENERATE(false, true);
  const Dataset<double> data = class_data(50);
  const auto net = make_mlp(data, {}, UniformRandom{});
  const Problem problem{.architecture = net.architecture(),
                        .rows = data.source(),
                        .loss = classes ? &loss_table<CrossEntropy> : &loss_table<SquaredError>,
                        .penalty = {net.architecture(), {.all = 0.1}}};
  Objective objective(problem);
  const Vector& w = net.weights();
  const Vector d = random_vector(w.size(), 2, 1e-4);
  const double expected = objective.cost(w + d) + objective.cost(w - d) - 2 * objective.cost(w);
  CHECK(LineCurvature(problem)(w, d) == Approx(expected).epsilon(1e-5));
}
