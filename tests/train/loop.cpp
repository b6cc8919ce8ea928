#include "support/fixtures.hpp"

static_assert(TrainerFor<Bfgs, CrossEntropy> && TrainerFor<OwoHwo, SquaredError>);
static_assert(!TrainerFor<OwoHwo, CrossEntropy> && !TrainerFor<LayerByLayer, CrossEntropy> &&
              !TrainerFor<LevenbergMarquardt, CrossEntropy> && !Trainer<NetControl>);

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

TEST_CASE("bad options throw and leave the network as it was") {
  const auto data = smooth_data(30, 2, 1);
  auto net = make_mlp(data, {.hidden = {3, 2}});
  const Vector before = net.weights();
  const auto refused = [&](const AnyTrainer& trainer, const TrainOptions& options,
                           const char* cause) {
    CHECK_THROWS_WITH(train(net, data, trainer, options), mentions(cause));
    CHECK(same_bits(net.weights(), before));
  };
  refused(Bfgs{}, {.max_iterations = -1}, "max_iterations");
  refused(Bfgs{}, {.max_seconds = missing}, "max_seconds");
  refused(Bfgs{}, {.validation = smooth_data(5, 3, 1)}, "validation data");
  refused(Bfgs{}, {.patience = 0}, "patience");
  refused(Bfgs{}, {.decay = {.all = -1}}, "decay");
  refused(Bfgs{}, {.decay = {.inputs = {1}}}, "decay.inputs");
  refused(Bfgs{}, {.frozen_units = 6}, "frozen_units");
  refused(Bfgs{}, {.threads = -1}, "threads");
  refused(Bfgs{.memory_budget = 100}, {}, "Lbfgs");
  refused(LevenbergMarquardt{.memory_budget = 100}, {}, "bytes");
  refused(Backprop{.rate = 0}, {}, "rate");
  refused(Adam{.beta1 = 1}, {}, "beta1");
  refused(OwoHwo{}, {}, "one hidden layer");
  refused(LayerByLayer{}, {}, "one hidden layer");
  refused(Bfgs{},
          {.callback =
               [](const Progress& p) {
                 detail::require(p.iteration < 5, "from the callback");
                 return Verdict::proceed;
               }},
          "from the callback");
  CHECK_THROWS_WITH(train(net, smooth_data(5, 3, 1), Bfgs{}), mentions("2 inputs"));
  CHECK_THROWS_WITH(train(net, data, AnyTrainer(Owo{}), {}, CrossEntropy{}),
                    mentions("squared error"));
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
