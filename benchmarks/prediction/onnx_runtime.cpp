#include <onnxruntime_cxx_api.h>

#include <array>
#include <string>
#include <vector>

#include "subjects.hpp"

namespace {

/// ONNX Runtime at its best: all its optimisations, and outputs that are allocated only once.
template <auto Subject>
void run_onnx(benchmark::State& state, const char* path) {
  static const Ort::Env environment;
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(static_cast<int>(state.range(1)));
  options.SetGraphOptimizationLevel(ORT_ENABLE_ALL);
  Ort::Session session(environment, path, options);

  accrete::MatrixOf<float> x = random_inputs(state.range(0));
  const std::array<std::int64_t, 2> shape{x.rows(), x.cols()};
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  const auto input = Ort::Value::CreateTensor(memory, x.data(), static_cast<std::size_t>(x.size()),
                                              shape.data(), shape.size());
  const char* input_name = "x";
  const std::vector<std::string> output_names = session.GetOutputNames();
  std::vector<const char*> names;
  names.reserve(output_names.size());
  for (const std::string& name : output_names) names.push_back(name.c_str());

  const Ort::RunOptions run;
  auto outputs = session.Run(run, &input_name, &input, 1, names.data(), names.size());
  check_agreement(state, *outputs[0].GetTensorData<float>(), Subject().predict(x)(0, 0));
  for ([[maybe_unused]] auto _ : state)
    session.Run(run, &input_name, &input, 1, names.data(), outputs.data(), names.size());
}

void bare(benchmark::State& state) { run_onnx<network>(state, MODELS "/network.onnx"); }
void values(benchmark::State& state) { run_onnx<fitted>(state, MODELS "/fitted_values.onnx"); }
void whole(benchmark::State& state) { run_onnx<fitted>(state, MODELS "/fitted.onnx"); }

BENCHMARK(bare)->Name("batch/network/ONNX_Runtime")->Apply(batch_sizes);
BENCHMARK(values)->Name("batch/fitted_values/ONNX_Runtime")->Apply(batch_sizes);
BENCHMARK(whole)->Name("batch/fitted/ONNX_Runtime")->Apply(batch_sizes);

}  // namespace
