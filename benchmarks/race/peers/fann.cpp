// FANN's iRPROP-, in float.
#include <floatfann.h>

#include <algorithm>
#include <cstdlib>

#include "peers.hpp"
#include "stopwatch.hpp"

void race::run_fann(const Problem& problem) {
  const auto inputs = static_cast<unsigned>(problem.inputs);
  const auto outputs = static_cast<unsigned>(problem.outputs);
  fann_train_data* data = fann_create_train(static_cast<unsigned>(problem.rows), inputs, outputs);
  std::copy(problem.x.begin(), problem.x.end(), data->input[0]);
  std::copy(problem.y.begin(), problem.y.end(), data->output[0]);

  Stopwatch stopwatch(problem.seconds);
  fann* network = fann_create_standard(3, inputs, static_cast<unsigned>(problem.hidden), outputs);
  fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC);
  fann_set_activation_function_output(network, FANN_LINEAR);
  fann_set_activation_steepness_hidden(network, 1);
  fann_set_activation_steepness_output(network, 1);
  fann_set_training_algorithm(network, FANN_TRAIN_RPROP);
  // The default distorts large residuals, so it does not minimise the squared error.
  fann_set_train_error_function(network, FANN_ERRORFUNC_LINEAR);
  fann_set_rprop_delta_zero(network, 0.01F);
  std::srand(static_cast<unsigned>(problem.seed));  // Only now: creating a network reseeds.
  const auto bound = static_cast<float>(initial_weight_bound(problem));
  fann_randomize_weights(network, -bound, bound);
  for (;;) stopwatch.record(fann_train_epoch(network, data));
}
