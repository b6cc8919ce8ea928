// Policies that compile as they stand. Each MISUSE_ macro makes one mistake, which must not.

#include <accrete/init/make_mlp.hpp>
#include <accrete/train/train.hpp>

using namespace accrete;

namespace {

struct OwnTrainer {
#ifdef MISUSE_LEAST_SQUARES
  static constexpr bool least_squares = true;
#endif

  struct State {
#ifndef MISUSE_TRAINER
    bool step(Point&) { return false; }
#endif
  };
  State start(Objective&) const { return {}; }
};

struct OwnActivation : Tanh {
#ifdef MISUSE_ACTIVATION
  static double slope(double h);
#endif
};

struct OwnInitialiser : UniformRandom {
#ifdef MISUSE_INITIALISER
  void set_outputs(Network&) const;
#endif
};

struct OwnLoss : CrossEntropy {
#ifdef MISUSE_LOSS
  static double curvature(Signals<float>&);
#endif
};

}  // namespace

Report train_with_own_policies(const Dataset<double>& data) {
  auto net = make_mlp<OwnActivation>(data, {.hidden = {2}}, OwnInitialiser{});
  return train(net, data, OwnTrainer{}, {}, OwnLoss{});
}
