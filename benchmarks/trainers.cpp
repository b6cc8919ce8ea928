// Ten iterations of each trainer, set-up included, and growth, fit and prediction, on data of
// awkward proportions.

#include <benchmark/benchmark.h>

#include <accrete/accrete.hpp>
#include <functional>
#include <string>

#include "named_trainers.hpp"
#include "synthetic.hpp"

using namespace accrete;

namespace {

struct Proportions {
  std::string name;
  Index rows, inputs, outputs;
  std::vector<Index> hidden;
};

using Job = std::function<void(const Synthetic<double>&, const Dataset<double>&)>;

void add(const std::string& name, const Proportions& shape, const Job& job) {
  const auto run = [=](benchmark::State& state) {
    const Synthetic<double> table(shape.rows, shape.inputs, shape.outputs);
    const auto data = Dataset<double>::view(table.x, table.y);
    try {
      for ([[maybe_unused]] auto iteration : state) job(table, data);
    } catch (const Error& refusal) {
      state.SkipWithError(refusal.what());
    }
  };
  benchmark::RegisterBenchmark((name + '/' + shape.name).c_str(), run)
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) try {
  const Proportions shapes[] = {{"tiny", 30, 4, 1, {3}},
                                {"wide", 2000, 500, 1, {8}},
                                {"many_outputs", 2000, 10, 100, {30}},
                                {"deep", 2000, 10, 1, {12, 12, 12, 12, 12, 12}},
                                {"long", 1'000'000, 8, 1, {10}}};
  for (const Proportions& shape : shapes) {
    for (const NamedTrainer& named : named_trainers()) {
      add(named.name, shape, [=](const auto&, const auto& data) {
        auto net = make_mlp(data, {.hidden = shape.hidden}, NetControl{.threads = 1});
        train(net, data, named.trainer, {.max_iterations = 10, .threads = 1});
      });
    }
    add("grow", shape, [](const auto&, const auto& data) {
      grow(data, Bfgs{}, {.max_hidden = 3, .train = {.max_iterations = 10, .threads = 1}},
           NetControl{.threads = 1});
    });
    add("predict", shape, [=](const auto& table, const auto&) {
      benchmark::DoNotOptimize(
          Mlp<double>(shape.inputs, {.hidden = shape.hidden}, shape.outputs).predict(table.x, 1));
    });
    add("quick_fit", shape, [](const auto& table, const auto&) {
      fit(table.x, table.y, {.effort = Effort::quick, .threads = 1});
    });
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
