#include "support/problems.hpp"

namespace problems_to_fit {

/// A bowl about (0.3, 0.6), which is 0.1 deeper for the second level of the third input, and a sum.
const Model<double>& bowl() {
  static const Model<double> model = [] {
    Random random(1);
    TableOf<double> x = scattered(120, unit_box(3), random);
    x.col(2) = x.col(2).array().round();
    TableOf<double> y(x.rows(), 2);
    y << (x.col(0).array() - 0.3).square() + (x.col(1).array() - 0.6).square() -
             0.1 * x.col(2).array(),
        x.col(0) + x.col(1);
    return fit(x, y, {.target_names = {"cost", "sum"}, .categories = {{2, {"old", "new"}}}});
  }();
  return model;
}

TEST_CASE("optimise finds an inner optimum, among the levels of a category too") {
  const Optimum best = optimise(bowl());
  CHECK(largest_difference(best.inputs, Eigen::Vector3d(0.3, 0.6, 1)) < 1e-3);
  CHECK(best.prediction.low[0] <= best.prediction.value[0]);
  CHECK(best.prediction.value[0] == Approx(-0.1).margin(1e-4));
  CHECK_FALSE(best.is_on_edge());
}

TEST_CASE("optimise keeps limits exactly, and fixed inputs") {
  const Optimum best = optimise(bowl(), {.limits = {{1, 1.1}}, .ranges = {{2, 0, 0}}});
  CHECK(largest_difference(best.inputs, Eigen::Vector3d(0.4, 0.7, 0)) < 1e-3);
  CHECK(best.prediction.value[1] >= 1.1);
  const Optimum held = optimise(bowl(), {.ranges = {{0, 0.5, 0.8}}});
  CHECK(held.inputs[0] == 0.5);
  CHECK_FALSE(held.is_on_edge());
}

TEST_CASE("optimise reaches a value") {
  const Optimum found = optimise(bowl(), {.goal = Goal::reach(0, 0.02), .limits = {{1, 0.8, 0.8}}});
  CHECK(found.prediction.value[0] == Approx(0.02).margin(1e-6));
  CHECK(found.inputs[0] + found.inputs[1] == Approx(0.8).margin(1e-5));
}

TEST_CASE("an optimum on the edge says so, and lies within the data") {
  const Optimum best = optimise(bowl(), {.goal = Goal::maximise(1)});
  CHECK(best.is_on_edge());
  CHECK(best.prediction.status.ok());
  CHECK(best.inputs.maxCoeff() <= 1);
  CHECK(best.prediction.value[1] > 1.8);
}

TEST_CASE("optimise stays near inputs that depend on each other") {
  Random random(2);
  TableOf<double> x = scattered(400, unit_box(2), random);
  x.col(1) = x.col(0) + 0.05 * x.col(1);
  const Optimum best = optimise(fit(x, x.col(0) - x.col(1)));
  CHECK(best.at_domain_edge);
  CHECK(best.inputs[1] - best.inputs[0] == Approx(0.06).margin(0.02));
}

TEST_CASE("a request that a model cannot meet is refused, with its cause") {
  const auto ask = [](const DesignOptions& options) { optimise(bowl(), options); };
  CHECK_THROWS_WITH(ask({.limits = {{1, 3}}}), mentions("no design is feasible") &&
                                                   mentions("sum is at least 3") &&
                                                   mentions("nearest, sum is 1."));
  CHECK_THROWS_WITH(ask({.goal = Goal::reach(0, -1)}), mentions("cost is -1"));
  CHECK_THROWS_WITH(ask({.ranges = {{0, 2, 2}}}), mentions("trusted only where 'x1' is from"));
  CHECK_THROWS_WITH(ask({.ranges = {{0, 0.6, 0.4}}}), mentions("must run upwards"));
  CHECK_THROWS_WITH(ask({.limits = {{1, 1}, {1, 0, 0.5}}}), mentions("cannot be both"));
  CHECK_THROWS_WITH(ask({.goal = Goal::minimise(2)}), mentions("names column 2"));
}

}  // namespace problems_to_fit
