// Each pass over the data. The arguments are rows, inputs, hidden units, outputs and threads.

#include <benchmark/benchmark.h>

#include <accrete/init/make_mlp.hpp>
#include <accrete/objective/curvature.hpp>
#include <accrete/objective/gauss_newton.hpp>
#include <accrete/objective/objective.hpp>
#include <accrete/objective/output_solver.hpp>

#include "synthetic.hpp"

using namespace accrete;
using namespace accrete::detail;

namespace {

template <Real T>
struct Case {
  Synthetic<T> table;
  Dataset<T> data;
  Mlp<T> net;
  Vector weights;
  Problem problem;

  explicit Case(const benchmark::State& state)
      : table(state.range(0), state.range(1), state.range(3)),
        data(Dataset<T>::view(table.x, table.y)),
        net(make_mlp(data, {.hidden = {state.range(2)}, .bypass = false},
                     UniformRandom{.range = 0.2})),
        weights(cast<double>(net.weights())),
        problem{.architecture = net.architecture(),
                .rows = data.source(),
                .precision = precision_of<T>,
                .threads = static_cast<int>(state.range(4))} {}
};

void count_operations(benchmark::State& state, double multiply_adds) {
  state.counters["GFLOP"] = {2e-9 * multiply_adds, benchmark::Counter::kIsIterationInvariantRate};
}

/// The baseline: whole matrices and Eigen's own products and tanh, into memory allocated once.
template <Real T>
void plain_gradient(benchmark::State& state) {
  const Case<T> c(state);
  const Index inputs = c.net.inputs();
  const Index units = c.net.hidden()[0];
  const TableOf<T> w = c.net.layer(0);
  const TableOf<T> u = c.net.layer(1);
  TableOf<T> h, e, delta, w_gradient(w.rows(), w.cols()), u_gradient(u.rows(), u.cols());
  Eigen::setNbThreads(c.problem.threads);
  for ([[maybe_unused]] auto iteration : state) {
    h.noalias() = c.table.x * w.leftCols(inputs).transpose();
    h = (h.rowwise() + w.col(inputs).transpose()).array().tanh();
    e.noalias() = h * u.leftCols(units).transpose();
    e = (e.rowwise() + u.col(units).transpose()) - c.table.y;
    delta.noalias() = e * u.leftCols(units);
    delta.array() *= 1 - h.array().square();
    u_gradient.leftCols(units).noalias() = e.transpose() * h;
    u_gradient.col(units) = e.colwise().sum();
    w_gradient.leftCols(inputs).noalias() = delta.transpose() * c.table.x;
    w_gradient.col(inputs) = delta.colwise().sum();
    benchmark::DoNotOptimize(e.squaredNorm() + w_gradient(0, 0) + u_gradient(0, 0));
  }
}

template <Real T>
void gradient(benchmark::State& state) {
  const Case<T> c(state);
  Objective objective(c.problem);
  Vector result;
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(objective.gradient(c.weights, result));
}

template <Real T>
void cost(benchmark::State& state) {
  const Case<T> c(state);
  Objective objective(c.problem);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(objective.cost(c.weights));
}

void line_curvature(benchmark::State& state) {
  const Case<double> c(state);
  LineCurvature curvature(c.problem);
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(curvature(c.weights, c.weights));
}

void output_weights(benchmark::State& state) {
  Case<double> c(state);
  OutputSolver solver(c.problem);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(solver.solve(c.weights));
}

/// Only the multiply-adds of the distinct entries count: no padding, pair-making or forward pass.
void gauss_newton(benchmark::State& state) {
  const Case<double> c(state);
  GaussNewton model(c.problem);
  for ([[maybe_unused]] auto iteration : state) model.update(c.weights, c.data.rows());
  const auto pairs = [](Index n) { return n * (n + 1) / 2; };
  const Layer& hidden = c.net.architecture().layer(0);
  const Index basis = c.net.architecture().output().fan_in();
  count_operations(
      state, static_cast<double>(c.data.rows() * (pairs(hidden.units) * pairs(hidden.fan_in()) +
                                                  hidden.size() * basis + pairs(basis))));
}

/// Independent chains of multiply-adds that never touch memory.
void peak(benchmark::State& state) {
  constexpr int chains = 12;
  constexpr Index length = 10'000;
  double one = 1;
  benchmark::DoNotOptimize(one);
  for ([[maybe_unused]] auto iteration : state) {
    dispatch<double>([&]<class P>() ACCRETE_KERNEL {
      P sums[chains];
      for (int c = 0; c < chains; ++c) sums[c] = c * one;
      for (Index step = 0; step < length; ++step) {
        ACCRETE_UNROLL
        for (P& sum : sums) sum = mad(sum, 0.5 * one, one);
      }
      ACCRETE_UNROLL
      for (const P& sum : sums) benchmark::DoNotOptimize(sum.sum());
    });
  }
  count_operations(state, chains * length * lanes<double>());
}

void shapes(benchmark::internal::Benchmark* b) {
  b->Args({1000, 5, 9, 1, 1})->Args({2000, 8, 20, 7, 1})->Args({10'000, 20, 30, 3, 1});
  b->Args({100'000, 32, 64, 1, 1})->Args({100'000, 64, 128, 10, 1});
  b->UseRealTime()->Unit(benchmark::kMicrosecond);
}

void shapes_and_threads(benchmark::internal::Benchmark* b) {
  shapes(b);
  b->Args({100'000, 32, 64, 1, 2})->Args({100'000, 64, 128, 10, 2});
}

}  // namespace

BENCHMARK(plain_gradient<float>)->Apply(shapes);
BENCHMARK(plain_gradient<double>)->Apply(shapes);
BENCHMARK(gradient<float>)->Apply(shapes_and_threads);
BENCHMARK(gradient<double>)->Apply(shapes_and_threads);
BENCHMARK(cost<float>)->Apply(shapes);
BENCHMARK(cost<double>)->Apply(shapes);
BENCHMARK(line_curvature)->Apply(shapes);
BENCHMARK(output_weights)->Apply(shapes);
BENCHMARK(gauss_newton)
    ->Args({1000, 5, 9, 1, 1})
    ->ArgsProduct({{20'000}, {20}, {50}, {1, 7}, {1, 2}})
    ->UseRealTime()
    ->Unit(benchmark::kMicrosecond);
BENCHMARK(peak);

BENCHMARK_MAIN();
