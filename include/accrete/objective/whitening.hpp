#pragma once

// The change of coordinates that frees training from the user's units.

#include <cmath>

#include "accrete/data/affine_rows.hpp"
#include "accrete/data/stored_rows.hpp"
#include "accrete/kernel/cholesky.hpp"
#include "accrete/objective/moments.hpp"

namespace accrete::detail {

/// z = mix·((x − mean)∘scale) has unit covariance, but for zeros in place of the inputs that are
/// constant or follow from earlier ones. With RᵀR the correlation matrix, mix is R⁻ᵀ.
struct InputWhitening {
  Vector mean = {};
  Vector scale = {};
  Matrix mix = {};         ///< empty if the inputs are only standardised
  Matrix unmix = {};       ///< R
  double mean_weight = 1;  ///< of the rows

  /// `ridge` is added to the correlations' diagonal: directions with less variance than that
  /// are not blown up. From 1 on, the inputs are only standardised.
  static InputWhitening of(const Rows& rows, double ridge, int threads) {
    const Index n = rows->inputs();
    Moments moments =
        input_moments(rows, ridge < 1 ? Order::covariances : Order::variances, threads);
    InputWhitening result{
        .mean = std::move(moments.mean),
        .scale = zeros(n),
        .mean_weight = moments.total_weight / static_cast<double>(rows->all_rows())};
    for (Index i = 0; i < n; ++i) result.scale[i] = moments.inverse_deviation(i);
    if (ridge >= 1) return result;
    for (Index i = 0; i < n; ++i)
      moments.covariance.row(i).array() *= result.scale[i] * result.scale.transpose().array();
    const Cholesky factor(panel(moments.covariance), dependence_tolerance, ridge);
    result.mix = to_matrix(factor.inverse_factor().view());
    result.unmix = to_matrix(factor.upper());
    return result;
  }
};

/// The same problem on whitened inputs and centred targets of unit size. Training there does not
/// depend on the user's units, converges faster and is safe in single precision.
class Whitening {
 public:
  /// Slopes belong to single inputs, which are then only standardised.
  Whitening(const Problem& problem, double ridge)
      : original_(problem),
        inputs_(
            InputWhitening::of(problem.rows, problem.has_slopes() ? 1 : ridge, problem.threads)) {
    // A constant input may still have a slope.
    if (problem.has_slopes()) make_invertible();
    const Index outputs = problem.architecture.outputs();
    target_mean_ = zeros(outputs);
    // Only squared error is known to keep its minimum when the targets are shifted and scaled.
    if (problem.loss->quadratic) {
      // One scale for all targets, so that their weights in the error stay as they are.
      const Moments targets = target_moments(problem.rows, Order::variances, problem.threads);
      const double variance =
          dot(targets.variance, filled(outputs, 1)) / static_cast<double>(outputs);
      target_mean_ = targets.mean;
      target_size_ = variance > 0 ? std::sqrt(variance) : 1;
    }
    rows_ = mapped(problem.rows, {.input_centre = inputs_.mean,
                                  .input_scale = inputs_.scale,
                                  .input_mix = inputs_.mix,
                                  .target_centre = target_mean_,
                                  .target_scale = filled(outputs, 1 / target_size_),
                                  .weight_scale = 1 / inputs_.mean_weight});
    make_invertible();
  }

  /// Its rows are computed as they are read; pass them through `cached` to keep them.
  Problem problem() const {
    Problem result = original_;
    result.rows = rows_;
    result.penalty = original_.penalty.in_coordinates(inputs_.scale, inputs_.mix, 1 / cost_scale());
    result.centred = true;
    return result;
  }

  /// The original cost over the whitened one.
  double cost_scale() const { return target_size_ * target_size_; }

  /// The weights that give the same outputs on the whitened problem.
  Vector whiten(Vector weights) const {
    for_input_layers(weights, [&](const Layer& layer, Panel<double> w) {
      for (Index j = 0; j < w.rows; ++j)
        layer.threshold(weights.data(), j) += dot(w[j], inputs_.mean.data(), w.cols);
      as_matrix(w).array().rowwise() /= inputs_.scale.transpose().array();
      if (inputs_.mix.size()) copy(panel(product(w, panel(inputs_.unmix).transposed())), w);
    });
    const Layer& output = original_.architecture.output();
    as_matrix(output.of(weights.data())).col(output.threshold_column()) -= target_mean_;
    weights.tail(output.size()) *= 1 / target_size_;
    return weights;
  }

  /// The change of the original weights that matches a change of the whitened ones. Going by
  /// changes leaves frozen weights the same to the bit.
  Vector unwhiten_change(Vector change) const {
    change.tail(original_.architecture.output().size()) *= target_size_;
    for_input_layers(change, [&](const Layer& layer, Panel<double> w) {
      if (inputs_.mix.size()) copy(panel(product(w, panel(inputs_.mix))), w);
      as_matrix(w).array().rowwise() *= inputs_.scale.transpose().array();
      for (Index j = 0; j < w.rows; ++j)
        layer.threshold(change.data(), j) -= dot(w[j], inputs_.mean.data(), w.cols);
    });
    return change;
  }

 private:
  /// The weights of an input that whitens to zero still count in the penalty, so they need a
  /// coordinate: what is left of that input after the earlier ones, unscaled.
  void make_invertible() {
    const Panel<double> mix = panel(inputs_.mix);
    for (Index i = 0; i < inputs_.scale.size(); ++i) {
      if (inputs_.scale[i] == 0) inputs_.scale[i] = 1;
      if (mix.rows == 0 || mix(i, i) != 0) continue;
      mix(i, i) = inputs_.unmix(i, i) = 1;
      for (Index k = 0; k < i; ++k) add_scaled(mix[i], -inputs_.unmix(k, i), mix[k], i);
    }
  }

  void for_input_layers(Vector& weights,
                        FunctionRef<void(const Layer&, Panel<double>)> visit) const {
    for (const Layer& layer : original_.architecture.layers()) {
      if (layer.from_inputs > 0) visit(layer, layer.input_part(weights.data()));
    }
  }

  Problem original_;
  InputWhitening inputs_;
  Vector target_mean_;
  double target_size_ = 1;
  Rows rows_;
};

}  // namespace accrete::detail
