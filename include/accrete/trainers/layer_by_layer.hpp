#pragma once

// Training one layer at a time, towards targets for the hidden units.

#include "accrete/trainers/detail/layer_descent.hpp"

namespace accrete {

/// Layer-by-layer training (Oh and Lee 1999; Li et al. 2005). An epoch steps the output layer,
/// derives a target z for each hidden unit's value, and steps each net function towards f⁻¹(z).
/// The error may rise.
struct LayerByLayer {
  static constexpr bool least_squares = true;

  enum class Variant {
    /// Patterns are weighted by f′(n)², the slope where the unit is now.
    current_slope,
    /// By the slope at the target, as published. That vanishes where the target is clamped, so
    /// the method cannot learn XOR from small weights.
    published,
    /// No hidden targets: the hidden layer follows the error's own gradient.
    gradient,
  };

  Variant variant = Variant::current_slope;
  LayerRule output = {};
  LayerRule hidden = {};
  /// Hidden targets are kept within this share of the activation's range.
  double clamp = 0.999;

  class State;
  State start(Objective& objective) const;
};

class LayerByLayer::State {
 public:
  State(const LayerByLayer& settings, Objective& objective)
      : variant_(settings.variant),
        objective_(&objective),
        output_(objective.problem(), net().depth(), settings.output, 0),
        hidden_(objective.problem(), 0, settings.hidden, net().layer(0).units + 2) {
    const ActivationTable& f = net().activation();
    const double margin = (1 - settings.clamp) * (f.rectifies() ? 1 : (f.high - f.low) / 2);
    lowest_ = f.low + margin;
    highest_ = f.high - margin;
  }

  bool step(Point& point) {
    const double* weights = point.weights.data();
    output_.step(point.weights, [&](Signals<double>& block, Panel<double> q) {
      find_errors(block, weights);
      detail::fill_packs(q, 1);
    });
    if (net().depth() == 1) {
      hidden_.step(point.weights, [&](Signals<double>& block, Panel<double> q) {
        find_errors(block, weights);
        if (variant_ == Variant::gradient) return follow_gradient(block, weights, q);
        follow_targets(block, weights, q);
      });
    }
    point.cost = objective_->cost(point.weights);
    return true;
  }

 private:
  const Architecture& net() const { return objective_->architecture(); }

  /// e = t − y, in the output deltas.
  static void find_errors(Signals<double>& block, const double* weights) {
    block.forward(weights);
    detail::map(
        block.deltas(block.depth()), [](auto t, auto y) ACCRETE_KERNEL { return t - y; },
        block.targets(), block.outputs());
  }

  /// q = f′², where the unit has the given values.
  void square_slopes(Panel<double> values, Panel<double> q) const {
    detail::fill_packs(q, 1);
    net().activation().full.apply_slope(q, values);
    detail::multiply_elements(q, q, q);
  }

  /// δ = f′∘(Vᵀe). Each unit's Gauss-Newton curvature has q = ‖V_j‖²·f′².
  void follow_gradient(Signals<double>& block, const double* weights, Panel<double> q) const {
    block.backward(weights);
    square_slopes(block.values(0), q);
    const Panel<const double> v = net().output().unit_part(weights);
    for (Index j = 0; j < q.rows; ++j) {
      double energy = 0;
      for (Index m = 0; m < v.rows; ++m) energy += v(m, j) * v(m, j);
      detail::scale(q.row(j), energy);
    }
  }

  /// z = clamp(h + ζ·β), with β = Vᵀe and ζ = ‖β‖²/‖Vβ‖².
  void follow_targets(Signals<double>& block, const double* weights, Panel<double> q) const {
    const Panel<const double> v = net().output().unit_part(weights);
    const Panel<double> z = block.spare(2, q.rows);
    const Panel<double> zeta = block.spare(0, 1);
    detail::multiply(z, v.transposed(), block.deltas(1));
    detail::multiply(block.outputs(), v, z);
    detail::column_energies(z, zeta);
    detail::column_energies(block.outputs(), block.spare(1, 1));
    detail::map(
        zeta, [](auto above, auto below) ACCRETE_KERNEL { return above / greater(below, 1e-300); },
        zeta, block.spare(1, 1));
    detail::map(
        z,
        [&](auto beta, auto factor, auto h)
            ACCRETE_KERNEL { return lesser(greater(mad(factor, beta, h), lowest_), highest_); },
        z, zeta.repeated(z.rows), block.values(0));

    square_slopes(variant_ == Variant::published ? z : block.values(0), q);
    net().activation().invert(z);
    detail::multiply(z, net().layer(0).of(weights), block.basis(0), detail::Update::subtract);
    detail::multiply_elements(block.deltas(0), z, q);
  }

  Variant variant_;
  Objective* objective_;
  detail::LayerDescent output_;
  detail::LayerDescent hidden_;
  double lowest_ = 0;
  double highest_ = 0;
};

inline LayerByLayer::State LayerByLayer::start(Objective& objective) const {
  detail::require_one_hidden_layer(objective.architecture(), "LayerByLayer");
  detail::require(!objective.problem().has_slopes(),
                  "LayerByLayer is not defined for derivatives: use Automatic");
  detail::require_positive(clamp, "LayerByLayer's clamp");
  detail::require_fraction(clamp, "LayerByLayer's clamp");
  return {*this, objective};
}

}  // namespace accrete
