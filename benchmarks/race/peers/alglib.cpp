// ALGLIB's L-BFGS on its own network's gradient. Its ready-made trainer joins the same two, but
// forces a weight decay and a short history, and reports no progress.
#include <libalglib/dataanalysis.h>
#include <libalglib/optimization.h>

#include <algorithm>

#include "peers.hpp"
#include "stopwatch.hpp"

namespace {

constexpr alglib::ae_int_t history = 100;

struct Training {
  const race::Problem& problem;
  const alglib::real_2d_array& table;
  race::Stopwatch stopwatch;
  alglib::multilayerperceptron network;
};

alglib::real_2d_array side_by_side(const race::Problem& problem) {
  alglib::real_2d_array table;
  table.setlength(problem.rows, problem.inputs + problem.outputs);
  for (std::ptrdiff_t row = 0; row < problem.rows; ++row) {
    double* targets = std::copy_n(&problem.x[row * problem.inputs], problem.inputs, table[row]);
    std::copy_n(&problem.y[row * problem.outputs], problem.outputs, targets);
  }
  return table;
}

void evaluate(const alglib::real_1d_array& weights, double& half_squared_error,
              alglib::real_1d_array& gradient, void* context) {
  auto& [problem, table, stopwatch, network] = *static_cast<Training*>(context);
  std::copy_n(weights.getcontent(), weights.length(), network.c_ptr()->weights.ptr.p_double);
  alglib::mlpgradbatch(network, table, problem.rows, half_squared_error, gradient);
  stopwatch.record(2 * half_squared_error / static_cast<double>(problem.y.size()));
}

}  // namespace

void race::run_alglib(const Problem& problem) {
  const alglib::real_2d_array table = side_by_side(problem);
  std::mt19937_64 random(problem.seed);
  Training training{problem, table, Stopwatch(problem.seconds), {}};
  alglib::mlpcreate1(problem.inputs, problem.hidden, problem.outputs, training.network);
  const alglib::ae_int_t count = alglib::mlpgetweightscount(training.network);
  alglib::real_1d_array weights;
  weights.setlength(count);
  for (;;) {
    randomise({weights.getcontent(), static_cast<std::size_t>(count)}, problem, random);
    alglib::minlbfgsstate state;
    alglib::minlbfgscreate(std::min(history, count), weights, state);
    alglib::minlbfgssetcond(state, 0, 0, 1e-12, 0);
    alglib::minlbfgsoptimize(state, evaluate, nullptr, &training);
  }
}
