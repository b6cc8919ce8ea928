#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/data/subsets.hpp"
#include "accrete/io/export/onnx_graph.hpp"

namespace accrete::detail {

/// `encode` as ONNX nodes. Each works on all the columns at once, with a row of constants.
class OnnxEncoding {
 public:
  using Tensor = OnnxGraph::Tensor;

  OnnxEncoding(OnnxGraph& graph, const Encoding& encoding)
      : g_(graph),
        columns_(encoding.inputs),
        x_(g_.input("x", std::ssize(columns_))),
        absent_(g_.node("IsNaN", {x_})),
        gaps_(g_.cast(absent_, g_.real())) {
    // Features are picked from [numbers | gaps | levels].
    const Index inputs = std::ssize(columns_);
    std::vector<Index> places;
    Index level = 2 * inputs;
    for (Index i = 0; i < inputs; ++i) {
      const InputColumn& c = columns_.data()[i];
      if (c.has_number()) places.push_back(i);
      if (c.flags_missing && !c.is_category()) places.push_back(inputs + i);
      for (std::size_t k = 0; k < c.levels.size(); ++k) places.push_back(level++);
    }
    if (places.empty()) places = {0};
    features_ = numbers();
    if (places == first_indices(inputs)) return;
    std::vector<Tensor> pool{features_, gaps_};
    if (level > 2 * inputs) pool.push_back(levels());
    features_ = g_.columns(g_.join(pool), places);
  }

  const Tensor& features() const { return features_; }

  /// A column that is true where every input is missing.
  Tensor no_input() { return g_.node("Greater", {g_.reduce("ReduceMin", gaps_), g_.scalar(0.5)}); }

  /// The `Trust` of each input by itself, as a number.
  Tensor troubles() {
    const ExportPrecision precision = g_.precision();
    const Tensor low = each([&](const InputColumn& c) { return precision.upwards(c.low); });
    const Tensor high = each([&](const InputColumn& c) { return precision.downwards(c.high); });
    const Tensor outside =
        g_.node("Or", {g_.node("Less", {x_, low}), g_.node("Greater", {x_, high})});
    const auto if_category = [&](Trust category, Trust number) {
      return each([&](const InputColumn& c) { return code(c.is_category() ? category : number); });
    };
    Tensor trouble =
        g_.node("Mul", {g_.cast(outside, g_.real()), if_category(Trust::ok, Trust::out_of_range)});
    if (!unseen_.empty()) {
      trouble = g_.node(
          "Add",
          {trouble, g_.node("Mul", {unseen_, if_category(Trust::unseen_category, Trust::ok)})});
    }
    return g_.node("Where", {absent_, g_.scalar(code(Trust::imputed)), trouble});
  }

  static double code(Trust trust) { return static_cast<double>(trust); }

 private:
  Tensor each(FunctionRef<double(const InputColumn&)> value) {
    std::vector<double> values(columns_.size());
    std::transform(columns_.begin(), columns_.end(), values.begin(), value);
    return g_.row(values);
  }

  Tensor numbers() {
    const auto apply = [&](const char* operation, const Tensor& z, double Centring::*term) {
      return g_.node(
          operation,
          {z, each([&](const InputColumn& c) { return Centring::of(c, g_.precision()).*term; })});
    };
    Tensor z = apply("Mul", apply("Sub", x_, &Centring::centre), &Centring::gain);
    if (g_.precision().single) z = apply("Add", z, &Centring::offset);
    z = apply("Min", apply("Max", z, &Centring::least), &Centring::most);
    if (std::any_of(columns_.begin(), columns_.end(), warps)) z = warp(z);
    return g_.node("Where", {absent_, g_.scalar(0), z});
  }

  static bool warps(const InputColumn& c) { return c.has_number() && c.warped; }

  Tensor warp(const Tensor& z) {
    // ONNX Runtime has Asinh in float only: asinh(z) = sign(z)·log(|z| + √(z² + 1)).
    const auto by_logarithm = [&] {
      const Tensor root = g_.node("Sqrt", {g_.node("Add", {g_.node("Mul", {z, z}), g_.scalar(1)})});
      const Tensor size = g_.node("Log", {g_.node("Add", {g_.node("Abs", {z}), root})});
      return g_.node("Mul", {g_.node("Sign", {z}), size});
    };
    Tensor u = g_.precision().single ? g_.node("Asinh", {z}) : by_logarithm();
    u = g_.node("Sub", {u, each(std::mem_fn(&InputColumn::warp_centre))});
    u = g_.node("Mul", {u, each(std::mem_fn(&InputColumn::warp_gain))});
    const Tensor chosen = each([](const InputColumn& c) { return warps(c) ? 1.0 : 0.0; });
    return g_.node("Where", {g_.node("Greater", {chosen, g_.scalar(0.5)}), u, z});
  }

  /// 1 for a category's own level, or each level's share if it has none that was seen.
  Tensor levels() {
    std::vector<Index> owners;
    std::vector<double> codes;
    std::vector<double> shares;
    for (Index i = 0; i < std::ssize(columns_); ++i) {
      double level = 0;
      for (const double share : columns_.data()[i].shares) {
        owners.push_back(i);
        codes.push_back(share > 0 ? level : missing);  // nothing equals NaN
        shares.push_back(share);
        ++level;
      }
    }
    Matrix ownership = zeros(std::ssize(owners), std::ssize(columns_));
    for (Index k = 0; k < ownership.rows(); ++k) ownership(k, owners.data()[k]) = 1;
    const Tensor hits =
        g_.cast(g_.node("Equal", {g_.columns(x_, owners), g_.row(codes)}), g_.real());
    unseen_ =
        g_.node("Sub", {g_.scalar(1), g_.node("MatMul", {hits, g_.matrix(panel(ownership))})});
    return g_.node("Add", {hits, g_.node("Mul", {g_.columns(unseen_, owners), g_.row(shares)})});
  }

  OnnxGraph& g_;
  const std::vector<InputColumn>& columns_;
  Tensor x_;
  Tensor absent_;  ///< true for each missing input
  Tensor gaps_;    ///< the same as 1 and 0
  Tensor unseen_;  ///< 1 for each input that is not a known level, if there are categories
  Tensor features_;
};

}  // namespace accrete::detail
