#pragma once

// A network's outputs for one pattern, in real time.

#include <vector>

#include "accrete/net/mlp.hpp"

namespace accrete {

/// A frozen copy of a network for one pattern at a time, with no allocation, lock or exception.
/// Here SIMD lanes run across units. It holds scratch memory, so give each thread its own.
template <Real Scalar, Activation Unit = Tanh>
class Predictor {
 public:
  explicit Predictor(const Mlp<Scalar, Unit>& net) : inputs_(net.inputs()) {
    const Scalar* weights = net.weights().data();
    Index widest = 0;
    for (Index l = 0; l < net.architecture().depth(); ++l) {
      const Layer& layer = net.architecture().layer(l);
      hidden_.emplace_back(layer.fan_in(), layer.units);
      detail::copy(layer.of(weights).transposed(), hidden_.back().view());
      widest = std::max(widest, layer.units);
    }
    values_ = detail::Buffer<Scalar>(2, widest);
    output_ = net.architecture().output();
    from_units_ = detail::Buffer<Scalar>(output_.units, output_.from_units);
    detail::copy(output_.unit_part(weights), from_units_.view());
    from_inputs_ = detail::Buffer<Scalar>(output_.units, output_.from_inputs + 1);
    detail::copy(output_.input_part(weights), from_inputs_.view());
    for (Index m = 0; m < output_.units; ++m) {
      from_inputs_.view()(m, output_.from_inputs) = output_.threshold(weights, m);
    }
  }

  /// Reads `inputs()` numbers from x and writes `outputs()` numbers to y.
  void operator()(const Scalar* x, Scalar* y) noexcept {
    detail::dispatch_for<Unit, Scalar>([&]<class P>() ACCRETE_KERNEL { run<P>(x, y); });
  }

  Index inputs() const { return inputs_; }
  Index outputs() const { return output_.units; }

 private:
  template <class P>
  ACCRETE_INLINE void run(const Scalar* x, Scalar* y) {
    constexpr Index lanes = P::lanes;
    const Scalar* below = x;
    Index side = 0;
    for (const detail::Buffer<Scalar>& layer : hidden_) {
      side = 1 - side;
      Scalar* values = values_.view()[side];
      detail::cover<4>(0, detail::ceil_div(layer.cols(), lanes),
                       [&](auto packs, Index first) ACCRETE_KERNEL {
                         units<P, packs()>(layer.view().columns(first * lanes, 0), below,
                                           values + first * lanes);
                       });
      below = values;
    }
    for (Index m = 0; m < output_.units; ++m) {
      const Scalar* direct = from_inputs_.view()[m];
      Scalar sum = direct[output_.from_inputs];
      for (Index i = 0; i < output_.from_inputs; ++i) sum += direct[i] * x[i];
      P packs = 0;
      for (Index j = 0; j < output_.from_units; j += lanes)
        packs = mad(P::load(from_units_.view()[m] + j), P::load(below + j), packs);
      y[m] = sum + packs.sum();
    }
  }

  /// h = f(threshold + Σ_i w_i·x_i) for `Packs` packs of units. The thresholds are the last row.
  template <class P, int Packs>
  ACCRETE_INLINE static void units(Panel<const Scalar> weights, const Scalar* x, Scalar* h) {
    P net[Packs];
    ACCRETE_UNROLL
    for (int j = 0; j < Packs; ++j) net[j] = P::load(weights[weights.rows - 1] + j * P::lanes);
    for (Index i = 0; i + 1 < weights.rows; ++i) {
      ACCRETE_UNROLL
      for (int j = 0; j < Packs; ++j)
        net[j] = mad(x[i], P::load(weights[i] + j * P::lanes), net[j]);
    }
    ACCRETE_UNROLL
    for (int j = 0; j < Packs; ++j) Unit::value(net[j]).store(h + j * P::lanes);
  }

  Index inputs_;
  std::vector<detail::Buffer<Scalar>> hidden_;  ///< transposed: a column per unit
  Layer output_;
  detail::Buffer<Scalar> from_units_;
  detail::Buffer<Scalar> from_inputs_;  ///< the bypass weights, then the threshold
  detail::Buffer<Scalar> values_;       ///< two layers' worth
};

}  // namespace accrete
