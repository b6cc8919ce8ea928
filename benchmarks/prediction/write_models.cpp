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

/// A model of a fixed size, with all of its stages. Only the first network is trained.
Model<float> ten_networks(const MatrixOf<float>& x, const VectorOf<float>& y) {
  const Dataset<float> data{x, y};
  auto net = make_mlp<Tanh>(data, {.hidden = {14, 10}});
  train(net, data, {.max_iterations = 20});
  ModelParts parts = to_model(net, data).parts();
  std::vector<Network>& members = parts.committees[0].members;
  for (Network member = members[0]; members.size() < 10; members.push_back(member))
    member.weights *= 1.001;
  Model<float> model(std::move(parts));
  model.recalibrate(x, y);
  return model;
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

  const auto write_both = [&](const Model<float>& model, const std::string& name) {
    save_model(model, folder / (name + ".json"));
    write_file(
        folder / (name + ".h"),
        export_c(model.parts(), {.name = name, .single_precision = true, .tolerance = huge}));
  };
  write_both(ten_networks(x, y), "committee");

  const Model<float> model = fit(x, y);
  write_both(model, "fitted");
  OnnxExportOptions onnx{.single_precision = true, .tolerance = huge};
  write_file(folder / "fitted.onnx", export_onnx(model.parts(), onnx));
  onnx.values_only = true;
  write_file(folder / "fitted_values.onnx", export_onnx(model.parts(), onnx));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
