#pragma once

// The network that users hold: its weights, outputs and Jacobian.

#include <vector>

#include "accrete/data/dataset.hpp"
#include "accrete/data/table_ref.hpp"
#include "accrete/kernel/algebra.hpp"
#include "accrete/net/map_blocks.hpp"

namespace accrete {

/// A multilayer perceptron with linear outputs. It works in the units that it is given.
template <Real Scalar, Activation Unit = Tanh>
class Mlp {
 public:
  /// All weights zero. `make_mlp` gives a network that is ready to train.
  Mlp(Index inputs, Topology topology, Index outputs)
      : architecture_(inputs, std::move(topology), outputs, activation_table<Unit>),
        weights_(VectorOf<Scalar>::Zero(architecture_.size())) {}

  explicit Mlp(const Network& network)
      : architecture_(network.architecture), weights_(detail::cast<Scalar>(network.weights)) {
    detail::require(architecture_.activation().name == Unit::name, "the network has ",
                    architecture_.activation().name, " units, not ", Unit::name);
  }

  Network network() const { return {architecture_, detail::cast<double>(weights_)}; }
  const Architecture& architecture() const { return architecture_; }
  Index inputs() const { return architecture_.inputs(); }
  Index outputs() const { return architecture_.outputs(); }
  const std::vector<Index>& hidden() const { return architecture_.topology().hidden; }

  /// All weights, layer after layer from the inputs up.
  const VectorOf<Scalar>& weights() const { return weights_; }
  void set_weights(VectorOf<Scalar> weights) {
    detail::require(weights.size() == weights_.size(), "the network has ", weights_.size(),
                    " weights, not ", weights.size());
    detail::require(detail::all_finite(weights), "the weights hold a NaN or an infinity");
    weights_ = std::move(weights);
  }

  /// One layer's weights, a row per unit, with the columns that `Layer` describes.
  Eigen::Map<MatrixOf<Scalar>> layer(Index index) {
    const Layer& place = checked_layer(index);
    return {weights_.data() + place.offset, place.units, place.fan_in()};
  }
  Eigen::Map<const MatrixOf<Scalar>> layer(Index index) const {
    const Layer& place = checked_layer(index);
    return {weights_.data() + place.offset, place.units, place.fan_in()};
  }

  /// The outputs for a table with a pattern per row. For one row at a time use a `Predictor`.
  TableOf<Scalar> predict(const TableRef<Scalar>& x, int threads = 0) const {
    check_inputs(x.cols());
    TableOf<Scalar> y(x.rows(), outputs());
    const StoredRows<Scalar> source({.rows = x.rows(), .inputs = detail::columns_of(x)});
    detail::map_blocks<Scalar>(architecture_, source, threads,
                               [&](Index first, Signals<Scalar>& block) {
                                 check_finite(block, first);
                                 block.forward(weights_.data());
                                 for (Index m = 0; m < outputs(); ++m)
                                   std::copy_n(block.outputs()[m], block.count(), &y(first, m));
                               });
    return y;
  }

  /// ∂y_m/∂x_i at one pattern, given as a row or a column: a row per output.
  TableOf<Scalar> jacobian(const TableRef<Scalar>& x) const {
    detail::require(x.rows() == 1 || x.cols() == 1, "jacobian takes one pattern, not ", x.rows());
    check_inputs(x.size());
    // The pattern is repeated once for each output, and each copy carries that output's delta.
    Signals<Scalar> block(architecture_, inputs(), outputs());
    block.resize(outputs());
    detail::copy(
        (x.rows() == 1 ? x.view() : x.view().transposed()).repeated(outputs()).transposed(),
        block.inputs());
    check_finite(block, 0);
    block.forward(weights_.data());
    block.seed_diagonal();
    block.backward(weights_.data());
    block.input_deltas(weights_.data(), block.spare(0, inputs()));
    TableOf<Scalar> result(outputs(), inputs());
    detail::copy(block.spare(0, inputs()), detail::panel(result.data(), inputs(), outputs()));
    return result;
  }

 private:
  const Layer& checked_layer(Index index) const {
    detail::require(index >= 0 && index <= architecture_.depth(), "the layers are numbered 0 to ",
                    architecture_.depth(), ", not ", index);
    return architecture_.layer(index);
  }

  void check_inputs(Index count) const {
    detail::require(count == inputs(), "the network takes patterns of ", inputs(), " inputs, not ",
                    count);
  }

  static void check_finite(Signals<Scalar>& block, Index first) {
    detail::find_non_finite<Scalar>(block.inputs(), [&](Index input, Index p) {
      detail::fail("the input at row ", first + p, ", column ", input, " is NaN or infinite");
    });
  }

  Architecture architecture_;
  VectorOf<Scalar> weights_;
};

}  // namespace accrete
