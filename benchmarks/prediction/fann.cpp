#include <floatfann.h>

#include <memory>

#include "subjects.hpp"

namespace {

/// FANN keeps weights in accrete's order: unit by unit, with the threshold last.
template <fann_activationfunc_enum Activation>
void run_fann(benchmark::State& state) {
  const std::unique_ptr<fann, decltype(&fann_destroy)> net(fann_create_standard(3, 8, 32, 1),
                                                           fann_destroy);
  fann_set_activation_function_hidden(net.get(), Activation);
  fann_set_activation_function_output(net.get(), FANN_LINEAR);
  fann_set_activation_steepness_hidden(net.get(), 1);
  fann_set_activation_steepness_output(net.get(), 1);
  std::copy_n(network().weights().data(), net->total_connections, net->weights);
  time_rows(
      state, network(), [&](float* x) { return *fann_run(net.get(), x); },
      Activation == FANN_SIGMOID_SYMMETRIC ? 1e-4F : 0.5F);
}

BENCHMARK(run_fann<FANN_SIGMOID_SYMMETRIC>)->Name("one/network/FANN");
// Straight segments in place of tanh: another function, and FANN's fastest.
BENCHMARK(run_fann<FANN_SIGMOID_SYMMETRIC_STEPWISE>)->Name("one/network/FANN_stepwise");

}  // namespace
