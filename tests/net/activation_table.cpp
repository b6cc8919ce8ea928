#include "support/fixtures.hpp"
#include "support/huber.hpp"
#include "support/own_activation.hpp"

TEST_CASE("an activation is found by its name") {
  Buffer<double> values(1, 1);
  values.view()(0, 0) = std::log(3);
  find_activation("logistic").in<double>().activate(values.view());
  CHECK(values.view()(0, 0) == Approx(0.75));
  CHECK(find_activation("squareplus").rectifies());
  CHECK_THROWS_WITH(find_activation("relu"), mentions("'relu'"));
}

TEMPLATE_TEST_CASE("a user's activation and loss work at any width of the packs", "", Softsign,
                   WideSoftsign) {
  // The last block ends within a wide pack, where the one before has left its numbers.
  const auto data = smooth_data(block_rows + 17, 3, 2);
  const auto net = make_mlp<TestType>(data, {.hidden = {5, 19}}, UniformRandom{});
  const Vector x = data.x().bottomRows(1).transpose();
  const Vector expected = reference_outputs(net.network(), x);
  CHECK(largest_difference(net.predict(data.x()).bottomRows(1).transpose(), expected) < 1e-12);
  Vector one(2);
  Predictor<double, TestType> predict(net);
  predict(x.data(), one.data());
  CHECK(largest_difference(one, expected) < 1e-12);

  Objective objective(
      {.architecture = net.architecture(), .rows = data.source(), .loss = &loss_table<Huber>});
  Vector gradient;
  objective.gradient(net.weights(), gradient);
  const auto cost = [&](const Vector& w) { return filled(1, objective.cost(w)); };
  CHECK(largest_difference(gradient.transpose(), differences(cost, net.weights())) < 1e-7);
}
