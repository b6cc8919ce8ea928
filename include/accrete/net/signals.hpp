#pragma once

// A block's way forward and back through a network.

#include <algorithm>
#include <vector>

#include "accrete/data/rows.hpp"
#include "accrete/net/architecture.hpp"

namespace accrete {

/// A block of patterns on its way through a network. Every panel has a pattern per column, so
/// SIMD lanes run across patterns. Padding columns have weight 0 and finite values.
///
/// The rows are stacked so that each layer's basis is one panel:
///   targets | weight | x | 1 | last hidden layer | 1 | other hidden layers, each with its 1
template <Real T>
class Signals {
 public:
  /// `spare` rows are for the caller's own intermediate results.
  explicit Signals(const Architecture& architecture, Index spare = 0,
                   Index capacity = detail::block_rows)
      : stages_(architecture.depth() + 1), kernels_(architecture.activation().template in<T>()) {
    for (Index l = 0; l <= depth(); ++l) stages_[l].layer = architecture.layer(l);
    Index row = first_input() + architecture.inputs() + 1;
    for (Index l = depth() - 1; l >= 0; --l) {
      stages_[l].values = row;
      row += layer(l).units + 1;
    }
    stages_[depth()].values = row;
    row += output_count();
    for (Index l = 0; l <= depth(); ++l) {
      stages_[l].basis = layer(l).from_inputs > 0 ? first_input() : stages_[l - 1].values;
      stages_[l].deltas = row;
      row += layer(l).units;
    }
    first_spare_ = row;
    memory_ = detail::Buffer<T>(row + spare, capacity);
    for (Index l = 0; l <= depth(); ++l) {
      const Index constant = l == 0 ? first_input() + architecture.inputs()
                                    : stages_[l - 1].values + layer(l - 1).units;
      detail::fill_packs(memory_.view().row(constant), 1);
    }
  }

  /// The same, with room to `load` from a source.
  Signals(const Architecture& architecture, const RowSource& source, Index spare = 0,
          Index capacity = detail::block_rows)
      : Signals(architecture, spare, capacity) {
    scratch_ = {source.scratch_rows(), detail::block_rows};
    if (!source.slopes().empty()) with_slopes_ = {source.fields(), capacity};
  }

  /// Reads patterns from that source, which may have no targets.
  void load(const RowSource& source, Selection selection) {
    count_ = selection.count;
    const Panel<T> block = rows(output_count() - source.outputs(), source.value_fields());
    const Index padding = detail::padded<T>(count_) - count_;
    if (source.slopes().empty()) {
      source.read(selection, block, scratch_.view());
    } else {
      source.read(selection, loaded(), scratch_.view());
      detail::fill(loaded().columns(count_, padding), 0);
      for (Index f = 0; f < block.rows; ++f) std::copy_n(loaded()[f], count_, block[f]);
    }
    if (padding == 0) return;
    detail::fill(block.columns(count_, padding), 0);
    // A loss may be undefined at 0, so the padding repeats real targets.
    for (Index m = 0; m < source.outputs() && count_ > 0; ++m)
      std::fill_n(block[m] + count_, padding, block(m, 0));
    // A loss that works on narrower packs writes only some of these.
    detail::fill(deltas(depth()).columns(count_, padding), 0);
  }

  /// Counts the padding as patterns, which have weight 0, so that kernels meet only whole packs.
  void include_padding() { count_ = detail::padded<T>(count_); }

  /// For callers that write `inputs()` themselves.
  void resize(Index count) { count_ = count; }

  Index count() const { return count_; }
  Index depth() const { return std::ssize(stages_) - 1; }
  Panel<T> targets() { return rows(0, output_count()); }
  Panel<T> weight() { return rows(output_count(), 1); }
  Panel<T> inputs() { return rows(first_input(), layer(0).from_inputs); }
  Panel<T> ones() { return rows(first_input() + layer(0).from_inputs, 1); }
  double total_weight() { return detail::sum_of_products<T>(weight(), ones()); }
  /// What a layer's weights multiply.
  Panel<T> basis(Index l) { return rows(stages_[l].basis, layer(l).fan_in()); }
  Panel<T> values(Index l) { return rows(stages_[l].values, layer(l).units); }
  Panel<T> outputs() { return values(depth()); }
  /// Derivatives that belong to a layer's net functions.
  Panel<T> deltas(Index l) { return rows(stages_[l].deltas, layer(l).units); }
  Panel<T> spare(Index first, Index count) { return rows(first_spare_ + first, count); }

  /// h = f(W·a) for the first `layers` layers; the output layer is linear.
  void forward(const T* weights, Index layers) {
    for (Index l = 0; l < layers; ++l) {
      detail::multiply(values(l), layer(l).of(weights), basis(l));
      if (l < depth()) kernels_.activate(values(l));
    }
  }
  void forward(const T* weights) { forward(weights, depth() + 1); }

  /// δ = f′∘(Vᵀδ_above), from the output layer's deltas down.
  void backward(const T* weights) {
    for (Index l = depth() - 1; l >= 0; --l) {
      detail::multiply(deltas(l), layer(l + 1).unit_part(weights).transposed(), deltas(l + 1));
      apply_slope(deltas(l), l);
    }
  }

  /// After `backward`: carries the deltas on to the inputs.
  void input_deltas(const T* weights, Panel<T> result,
                    detail::Update update = detail::Update::assign) {
    for (Index l = 0; l <= depth(); ++l) {
      if (layer(l).from_inputs == 0) continue;
      detail::multiply(result, layer(l).input_part(weights).transposed(), deltas(l), update);
      update = detail::Update::add;
    }
  }

  /// Sets the deltas to the rate at which each layer's values change as the weights move along
  /// `direction`: ḣ = f′∘(D·a + V·ḣ_below).
  void tangent(const T* weights, const T* direction) {
    for (Index l = 0; l <= depth(); ++l) {
      detail::multiply(deltas(l), layer(l).of(direction), basis(l));
      if (l > 0)
        detail::multiply(deltas(l), layer(l).unit_part(weights), deltas(l - 1),
                         detail::Update::add);
      if (l < depth()) apply_slope(deltas(l), l);
    }
  }

  /// values ← values∘f′, at the net functions of hidden layer l.
  void apply_slope(Panel<T> scaled, Index l) { kernels_.apply_slope(scaled, values(l)); }

  /// Sets the output layer's deltas to pick out one output.
  void seed_output(Index output) {
    for (Index m = 0; m < output_count(); ++m) {
      detail::fill_packs(deltas(depth()).row(m), m == output ? 1 : 0);
    }
  }

  /// Sets the output layer's deltas so that pattern m picks out output m.
  void seed_diagonal() {
    detail::fill_packs(deltas(depth()), 0);
    for (Index m = 0; m < output_count(); ++m) deltas(depth())(m, m) = 1;
  }

 protected:
  const Layer& layer(Index l) const { return stages_[l].layer; }
  const ActivationTable::Kernels<T>& kernels() const { return kernels_; }
  /// All the fields of a source that has slopes.
  Panel<T> loaded() { return with_slopes_.view().columns(0, count_); }

 private:
  /// A layer, and the first rows of its panels.
  struct Stage {
    Layer layer;
    Index basis = 0;
    Index values = 0;
    Index deltas = 0;
  };

  Index output_count() const { return layer(depth()).units; }
  Index first_input() const { return output_count() + 1; }
  Panel<T> rows(Index first, Index count) {
    return memory_.view().slice(first, count).columns(0, count_);
  }

  std::vector<Stage> stages_;
  ActivationTable::Kernels<T> kernels_;
  Index first_spare_ = 0;
  Index count_ = 0;
  detail::Buffer<T> memory_;
  detail::Buffer<T> with_slopes_;
  detail::Buffer<double> scratch_;
};

}  // namespace accrete
