// write_prediction_models FOLDER: the models that the benchmark times, as files and as exports.

#include <accrete/accrete.hpp>
#include <accrete/io/export_c.hpp>
#include <accrete/io/export_onnx.hpp>
#include <accrete/io/model_file.hpp>
#include <iostream>

#include "inputs.hpp"

using namespace accrete;

namespace {

/// The network alone, with no encoding: Gemm, Tanh, Gemm.
std::string bare_onnx(const Network& network) {
  detail::OnnxGraph graph({.single = true});
  const detail::OnnxNetwork nodes(graph, network, graph.input("x", network.architecture.inputs()));
  graph.output("value", nodes.outputs, graph.real(), network.architecture.outputs());
  return graph.finish(describe(network.architecture), {});
}

}  // namespace

int main(int argc, char** argv) try {
  detail::require(argc == 2, "usage: write_prediction_models FOLDER");
  const std::filesystem::path folder = argv[1];
  const MatrixOf<float> x = random_inputs(2000);
  Random noise(2);
  VectorOf<float> y(x.rows());
  for (Index p = 0; p < x.rows(); ++p) {
    y[p] = std::sin(2 * x(p, 0) + x(p, 1) * x(p, 2)) + x(p, 3) * x(p, 4) +
           std::exp(x(p, 5) - x(p, 6) * x(p, 7)) / 2 + static_cast<float>(0.05 * noise.normal());
  }

  const Dataset<float> data{x, y};
  const auto net = make_mlp<Tanh>(data, {.hidden = {32}, .bypass = false});
  save_mlp(net, folder / "network.json");
  write_file(folder / "network.onnx", bare_onnx(net.network()));
  write_file(folder / "network.h",
             export_c(to_model(net, data).parts(), {.name = "network", .single_precision = true}));

  const Model<float> model = fit(x, y);
  save_model(model, folder / "fitted.json");
  write_file(
      folder / "fitted.h",
      export_c(model.parts(), {.name = "fitted", .single_precision = true, .tolerance = huge}));
  OnnxExportOptions onnx{.single_precision = true, .tolerance = huge};
  write_file(folder / "fitted.onnx", export_onnx(model.parts(), onnx));
  onnx.values_only = true;
  write_file(folder / "fitted_values.onnx", export_onnx(model.parts(), onnx));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
