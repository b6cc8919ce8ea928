#include "support/slopes.hpp"

TEST_CASE("every trainer lowers a cost with derivatives, or refuses it") {
  const SlopeSample sample(30, 3, 2);
  const Dataset<double> data = with_derivatives(sample.values(), sample.derivatives);
  for (const auto& [name, trainer] : all_trainers()) {
    INFO(name);
    auto net = make_mlp(data, {.hidden = {6}}, UniformRandom{});
    if (std::string_view(name) == "layer by layer") {
      CHECK_THROWS_WITH(train(net, data, trainer), mentions("not defined for derivatives"));
      continue;
    }
    const Report report = train(net, data, trainer, {.max_iterations = 40});
    CHECK(report.mse < 0.8 * report.initial_mse);
    CHECK(report.mse == Approx(mse(net, data)));
  }
}

TEST_CASE("derivatives make a few rows go further") {
  const SlopeSample sample(20, 3, 1);
  const TableOf<double> x = random_table(300, 3, 9) / 2;
  const Dataset unseen{x, smooth_targets(x, 1)};
  const auto error_after = [&](const Dataset<double>& data, const auto& fit) {
    auto net = make_mlp(data, {.hidden = {8}});
    fit(net, data);
    return mse(net, unseen);
  };
  const auto compare = [&](const auto& fit) {
    CHECK(error_after(with_derivatives(sample.values(), sample.derivatives), fit) <
          error_after(sample.values(), fit) / 4);
  };
  compare([](auto& net, auto& data) { train(net, data, LevenbergMarquardt{}, {100}); });
  compare([](auto& net, auto& data) { train(net, data, {200}); });
  compare([](auto& net, auto& data) { train_bayesian(net, data); });
}
