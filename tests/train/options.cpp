#include "support/fixtures.hpp"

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
