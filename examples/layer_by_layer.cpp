// The experiments of Li, Han, Lok, Lyu and Huang (2005): layer-by-layer training with fixed rates
// and with momentum, on half a sine wave and on XOR.

#include <accrete/accrete.hpp>
#include <cstdio>

using namespace accrete;

namespace {

struct Experiment {
  const char* name;
  Dataset<double> data;
  double range;  // of the initial weights
  double hidden_rate;
  double output_momentum;
  double hidden_momentum;
};

void run(const Experiment& experiment, const char* method, const AnyTrainer& trainer) {
  std::vector<double> errors;
  for (std::uint64_t start = 1; start <= 30; ++start) {
    auto net = make_mlp<Bipolar>(experiment.data, {.hidden = {3}, .bypass = false},
                                 UniformRandom{experiment.range, start});
    errors.push_back(
        train(net, experiment.data, trainer, {.max_iterations = 1000}).history.back().mse);
  }
  const auto solved =
      std::count_if(errors.begin(), errors.end(), [](double e) { return e < 1e-3; });
  std::printf("  %-24s median MSE %8.1e   %2d of 30 starts below 1e-3\n", method, median(errors),
              static_cast<int>(solved));
}

}  // namespace

int main() try {
  using Variant = LayerByLayer::Variant;
  for (const Experiment& e :
       {Experiment{"Sine, tiny weights", problems::sine(), 1e-4, 0.44, 0.88, 0.70},
        Experiment{"Sine, ordinary weights", problems::sine(), 0.5, 0.44, 0.88, 0.70},
        Experiment{"XOR, ordinary weights", problems::exclusive_or(), 0.5, 0.45, 0.80, 0.60},
        Experiment{"XOR, large weights", problems::exclusive_or(), 4, 0.45, 0.80, 0.60}}) {
    const LayerRule fixed_hidden{LayerRule::Rate::fixed, e.hidden_rate};
    std::printf("%s, after 1000 epochs\n", e.name);
    run(e, "backpropagation", Backprop{.rate = 0.02});
    run(e, "as published", LayerByLayer{Variant::published});
    run(e, "  fixed output rate", LayerByLayer{Variant::published, {LayerRule::Rate::fixed, 0.11}});
    run(e, "  fixed hidden rate",
        LayerByLayer{.variant = Variant::published, .hidden = fixed_hidden});
    run(e, "  output momentum", LayerByLayer{Variant::published, {.momentum = e.output_momentum}});
    run(e, "  hidden momentum",
        LayerByLayer{.variant = Variant::published, .hidden = {.momentum = e.hidden_momentum}});
    run(e, "gradient variant", LayerByLayer{.variant = Variant::gradient, .hidden = fixed_hidden});
    run(e, "current slope (default)", LayerByLayer{});
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
