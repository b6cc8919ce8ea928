#include "support/fixtures.hpp"

TEST_CASE("the loop says why it stopped") {
  const auto data = smooth_data(100, 2, 1);
  auto net = make_mlp(data, {.hidden = {5}});
  const auto run = [&](const TrainOptions& options) {
    return train(net, data, ConjugateGradient{}, options);
  };

  SECTION("iterations") {
    const Report report = run({.max_iterations = 7});
    CHECK(report.stop == Stop::iteration_limit);
    CHECK(report.history.size() == 8);
    CHECK(report.mse == mse(net, data));
    CHECK_THAT(report.summary(), mentions("7 iterations"));
  }
  SECTION("time") { CHECK(run({.max_seconds = 0}).stop == Stop::time_limit); }
  SECTION("target") {
    CHECK(run({.target_mse = 0.05}).stop == Stop::target_reached);
    CHECK(mse(net, data) <= 0.05);
  }
  SECTION("cost tolerance") { CHECK(run({.cost_tolerance = 0.1}).stop == Stop::small_change); }
  SECTION("step tolerance") { CHECK(run({.step_tolerance = 0.1}).stop == Stop::small_change); }
  SECTION("callback") {
    const Report report = run({.callback = [](const Progress& p) {
      return p.iteration == 3 ? Verdict::stop : Verdict::proceed;
    }});
    CHECK(report.stop == Stop::cancelled);
    CHECK(report.iterations == 3);
  }
  SECTION("validation") {
    const Dataset noise{random_table(50, 2, 8), random_table(50, 1, 9)};
    const Report report = run({.validation = noise, .patience = 5});
    CHECK(report.stop == Stop::validation);
    CHECK(*report.validation_mse == mse(net, noise));
    for (const Progress& p : report.history) CHECK(*p.validation_mse >= *report.validation_mse);
  }
  SECTION("divergence leaves the best finite weights") {
    const Report report = train(net, data, Backprop{.rate = 10});
    CHECK(report.stop == Stop::diverged);
    CHECK(report.mse <= report.initial_mse);
    CHECK(report.mse == mse(net, data));
  }
}

TEST_CASE("a run that blows up is not said to have levelled off") {
  const auto data = smooth_data(100, 2, 1);
  auto net = make_mlp(data, {.hidden = {5}});
  const Vector start = net.weights();
  const TrainOptions validated{.validation = smooth_data(50, 2, 1, 7)};
  const TrainOptions tolerant{.step_tolerance = 10};
  for (const TrainOptions& options : {validated, tolerant}) {
    const Report report = train(net, data, Backprop{.rate = 0.1}, options);
    CHECK(report.iterations == options.patience);  // long before anything overflows
    CHECK(report.history.back().mse > 1e6);
    CHECK(report.stop == Stop::diverged);
    CHECK(same_bits(net.weights(), start));
  }
}
