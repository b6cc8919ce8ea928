#pragma once

// One pattern's way forward and back through several networks at once.

#include <span>
#include <vector>

#include "accrete/kernel/block_product.hpp"
#include "accrete/net/architecture.hpp"

namespace accrete::detail {

/// Networks of one architecture, side by side, with SIMD lanes across their units. It holds a copy
/// of their weights. Once built it neither allocates nor throws.
template <Real T>
class Bundle {
 public:
  explicit Bundle(std::span<const Network> networks)
      : net_(networks[0].architecture),
        size_(std::ssize(networks)),
        kernels_(net_.activation().template in<T>()),
        inputs_(1, net_.inputs()),
        input_stride_(padded<T>(net_.inputs())),
        unit_stride_(padded<T>(net_.output().from_units)),
        from_inputs_(net_.outputs(), size_ * input_stride_),
        from_units_(net_.outputs(), size_ * unit_stride_),
        thresholds_(size_, net_.outputs()),
        outputs_(size_, net_.outputs()),
        deltas_(1, size_ * unit_stride_) {
    for (Index l = 0; l < net_.depth(); ++l) add_layer(networks, net_.layer(l));
    for (Index k = 0; k < size_; ++k) {
      const Layer& output = net_.output();
      const double* weights = networks[k].weights.data();
      copy(output.input_part(weights), from_inputs_.view().columns(k * input_stride_, 0));
      copy(output.unit_part(weights), from_units_.view().columns(k * unit_stride_, 0));
      for (Index m = 0; m < output.units; ++m)
        thresholds_.view()(k, m) = static_cast<T>(output.threshold(weights, m));
    }
  }

  Index size() const { return size_; }

  /// The outputs, a row for each network.
  Panel<const T> forward(const T* x) noexcept {
    const T* below = x;
    for (BlockProduct<T>& layer : forward_) {
      layer.multiply(below);
      kernels_.activate(layer.all_results());
      below = layer.all_results().data;
    }
    std::copy_n(x, net_.output().from_inputs, inputs_.view().data);
    dispatch<T>([&]<class P>() ACCRETE_KERNEL { find_outputs<P>(below); });
    return outputs_.view();
  }

  /// After `forward`: writes what the first network's output weights multiply.
  void write_basis(T* basis) noexcept {
    const Layer& output = net_.output();
    std::copy_n(inputs_.view().data, output.from_inputs, basis);
    basis[output.threshold_column()] = 1;
    if (net_.depth() == 0) return;
    std::copy_n(forward_.back().results().data, output.from_units,
                basis + output.first_unit_column());
  }

  /// After `forward`: writes the derivatives of one output by the inputs, a row for each network.
  void backward(Index output, Panel<T> slopes) noexcept {
    const Panel<const T> direct{from_inputs_.view()[output], size_, net_.inputs(), input_stride_};
    if (net_.depth() == 0) return copy(direct, slopes);
    Panel<T> deltas = deltas_.view();
    std::copy_n(from_units_.view()[output], deltas.cols, deltas.data);
    for (Index l = net_.depth() - 1; l >= 0; --l) {
      kernels_.apply_slope(deltas, forward_[l].all_results());
      backward_[l].multiply(deltas.data);
      deltas = backward_[l].all_results();
    }
    map(
        slopes, [](auto a, auto b) ACCRETE_KERNEL { return a + b; }, direct,
        backward_[0].results());
  }

 private:
  void add_layer(std::span<const Network> networks, const Layer& layer) {
    const Index below = layer.fan_in() - 1;
    const Index spacing = forward_.empty() ? 0 : padded<T>(below);
    BlockProduct<T>& up = forward_.emplace_back(size_, layer.units, below, spacing);
    BlockProduct<T>& down =
        backward_.emplace_back(size_, below, layer.units, padded<T>(layer.units));
    for (Index k = 0; k < size_; ++k) {
      const Panel<const double> weights = layer.of(networks[k].weights.data());
      copy(weights.columns(0, below), up.matrix(k));
      copy(weights.columns(below, 1), up.offset(k));
      copy(weights.columns(0, below).transposed(), down.matrix(k));
    }
  }

  /// Outputs are mostly too few to fill the lanes, so each is a dot product.
  template <class P>
  ACCRETE_INLINE void find_outputs(const T* units) {
    const auto add_products = [](P& sum, const T* a, const T* b, Index count) ACCRETE_KERNEL {
      for (Index i = 0; i < count; i += P::lanes) sum = mad(P::load(a + i), P::load(b + i), sum);
    };
    for (Index m = 0; m < outputs_.cols(); ++m) {
      for (Index k = 0; k < size_; ++k) {
        P sum = 0;
        add_products(sum, from_inputs_.view()[m] + k * input_stride_, inputs_.view().data,
                     net_.output().from_inputs);
        add_products(sum, from_units_.view()[m] + k * unit_stride_, units + k * unit_stride_,
                     unit_stride_);
        outputs_.view()[k][m] = thresholds_.view()[k][m] + sum.sum();
      }
    }
  }

  Architecture net_;
  Index size_;
  ActivationTable::Kernels<T> kernels_;
  std::vector<BlockProduct<T>> forward_;   ///< for each hidden layer: its values
  std::vector<BlockProduct<T>> backward_;  ///< and the deltas of what lies below it
  Buffer<T> inputs_;
  /// The output weights: a row for each output, in which the networks lie a stride apart.
  Index input_stride_;
  Index unit_stride_;
  Buffer<T> from_inputs_;
  Buffer<T> from_units_;
  Buffer<T> thresholds_;
  Buffer<T> outputs_;
  Buffer<T> deltas_;
};

}  // namespace accrete::detail
