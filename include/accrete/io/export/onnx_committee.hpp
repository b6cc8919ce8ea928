#pragma once

#include <vector>

#include "accrete/io/export/onnx_graph.hpp"

// The networks, their intervals and the domain as ONNX nodes, in the networks' units.

namespace accrete::detail {

inline OnnxGraph::Tensor onnx_activation(OnnxGraph& g, ActivationForm form, OnnxGraph::Tensor n) {
  if (form.squareplus) {
    const auto root = g.node("Sqrt", {g.node("Add", {g.node("Mul", {n, n}), g.scalar(4)})});
    return g.node("Mul", {g.node("Add", {n, root}), g.scalar(0.5)});
  }
  if (form.inner != 1) n = g.node("Mul", {n, g.scalar(form.inner)});
  auto h = g.node("Tanh", {n});
  if (form.shift == 0) return h;
  return g.node("Add", {g.node("Mul", {h, g.scalar(form.outer)}), g.scalar(form.shift)});
}

/// One network's nodes.
struct OnnxNetwork {
  using Tensor = OnnxGraph::Tensor;

  OnnxNetwork(OnnxGraph& g, const Network& network, const Tensor& x)
      : top(network.architecture.output()), features(x), units(x) {
    const Architecture& shape = network.architecture;
    const double* weights = network.weights.data();
    for (Index l = 0; l < shape.depth(); ++l)
      units = onnx_activation(g, ActivationForm::of(shape),
                              g.affine(units, shape.layer(l).of(weights)));
    outputs = times_basis(g, top.of(weights));
  }

  /// basis·Wᵀ, for a matrix with the output layer's columns.
  Tensor times_basis(OnnxGraph& g, Panel<const double> weights) const {
    if (top.from_inputs == 0 || top.from_units == 0) return g.affine(units, weights);
    const Tensor direct = g.affine(features, weights.columns(0, top.from_inputs + 1));
    const auto from_units = weights.columns(top.first_unit_column(), top.from_units);
    return g.node("Gemm", {units, g.matrix(from_units.transposed()), direct});
  }

  Layer top;
  Tensor features;
  Tensor units;  ///< of the last hidden layer
  Tensor outputs;
};

class OnnxCommittee {
 public:
  using Tensor = OnnxGraph::Tensor;

  OnnxCommittee(OnnxGraph& graph, const ModelParts& parts, const Tensor& features)
      : g_(graph), parts_(parts), features_(features) {
    std::vector<Tensor> outputs;
    for (const Network& member : parts.members)
      outputs.push_back(members_.emplace_back(g_, member, features).outputs);
    mean_ = outputs.size() == 1 ? outputs[0]
                                : g_.node("Div", {g_.node("Sum", outputs), g_.scalar(size())});
  }

  const Tensor& mean() const { return mean_; }

  /// As `IntervalRule::deviation`, a column for each output.
  Tensor deviation() {
    std::vector<double> spread_weights;
    std::vector<double> leverage_weights;
    for (const IntervalRule& rule : parts_.intervals) {
      spread_weights.push_back(ratio(rule.spread_weight, size() - 1));
      leverage_weights.push_back(rule.leverage_weight);
    }
    std::vector<Tensor> squares;
    for (const OnnxNetwork& member : members_) {
      const Tensor difference = g_.node("Sub", {member.outputs, mean_});
      squares.push_back(g_.node("Mul", {difference, difference}));
    }
    const Tensor leverage =
        g_.reduce("ReduceSumSquare", members_[0].times_basis(g_, panel(parts_.laplace)));
    const Tensor variance =
        g_.node("Sum", {noise(), g_.node("Mul", {g_.node("Sum", squares), g_.row(spread_weights)}),
                        g_.node("Mul", {leverage, g_.row(leverage_weights)})});
    return g_.node("Sqrt", {variance});
  }

  /// As `Domain` defines it, in one column.
  Tensor distance() {
    const Domain& domain = parts_.domain;
    if (domain.features.empty()) return g_.node("Mul", {g_.columns(features_, {0}), g_.scalar(0)});
    const Tensor offsets = g_.affine(g_.columns(features_, domain.features), panel(domain.shapes));
    const Tensor by_ellipsoid = g_.node(
        "Reshape", {offsets, g_.indices({0, domain.ellipsoids(), std::ssize(domain.features)})});
    const Tensor energies =
        g_.node("ReduceSumSquare", {by_ellipsoid, g_.indices({2})}, {{"keepdims", 0}});
    const Tensor least = g_.reduce("ReduceMin", energies);
    const Tensor closeness =
        g_.node("Exp", {g_.node("Mul", {g_.node("Sub", {least, energies}), g_.scalar(0.5)})});
    const Tensor softening =
        g_.node("Mul", {g_.node("Log", {g_.reduce("ReduceMean", closeness)}), g_.scalar(-2)});
    return g_.node(
        "Sqrt",
        {g_.node("Div", {g_.node("Add", {least, softening}), g_.scalar(domain.threshold)})});
  }

 private:
  double size() const { return static_cast<double>(members_.size()); }

  /// Σ_k noise_k·hat_k(mean), where a hat is 1 at its knot and falls to 0 at the neighbours. No
  /// term is negative, so nothing cancels where the noise is tiny.
  Tensor noise() {
    std::vector<Index> owners;
    std::vector<double> knots;
    std::vector<double> rises;
    std::vector<double> falls;
    std::vector<double> levels;
    for (Index m = 0; m < std::ssize(parts_.intervals); ++m) {
      const IntervalRule& rule = parts_.intervals.data()[m];
      for (std::size_t k = 0; k < rule.knots.size(); ++k) {
        owners.push_back(m);
        knots.push_back(rule.knots[k]);
        rises.push_back(k > 0 ? 1 / (rule.knots[k - 1] - rule.knots[k]) : 0);
        falls.push_back(k + 1 < rule.knots.size() ? 1 / (rule.knots[k + 1] - rule.knots[k]) : 0);
        levels.push_back(rule.noise[k]);
      }
    }
    Matrix table = zeros(std::ssize(owners), std::ssize(parts_.intervals));
    for (Index k = 0; k < table.rows(); ++k) table(k, owners.data()[k]) = levels.data()[k];
    const Tensor beyond = g_.node("Sub", {g_.columns(mean_, owners), g_.row(knots)});
    const Tensor drop = g_.node(
        "Max", {g_.node("Mul", {beyond, g_.row(rises)}), g_.node("Mul", {beyond, g_.row(falls)})});
    const Tensor hats = g_.node("Relu", {g_.node("Sub", {g_.scalar(1), drop})});
    return g_.node("MatMul", {hats, g_.matrix(panel(table))});
  }

  OnnxGraph& g_;
  const ModelParts& parts_;
  Tensor features_;
  std::vector<OnnxNetwork> members_;
  Tensor mean_;
};

}  // namespace accrete::detail
