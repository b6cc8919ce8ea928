#pragma once

// The step of one layer in `LayerByLayer`.

#include <cmath>

#include "accrete/core/random.hpp"
#include "accrete/train/trainer.hpp"

namespace accrete {

/// How one layer of `LayerByLayer` steps along its summed gradient γ, where A is its Hessian.
struct LayerRule {
  enum class Rate {
    optimal,   ///< the exact line search: η = ‖γ‖²/γᵀAγ
    fixed,     ///< η = value; stable only below 2/λ_max(A)
    spectral,  ///< η = value/λ_max(A), with 0 < value < 2
  };

  Rate rate = Rate::optimal;
  double value = 1;
  /// μ: the step is s ← (1 − μ)·Δ + μ·s.
  double momentum = 0;
  /// Blend with the previous raw step Δ instead of the previous applied one.
  bool two_term = false;
};

namespace detail {

/// One steepest-descent step for each unit of a layer, on its own quadratic
/// ½·Σ_p q_pj·(target_pj − w_j·a_p)².
class LayerDescent {
 public:
  /// Sets the layer's deltas to q∘(target − w·a) and its own second argument to q.
  using Residuals = FunctionRef<void(Signals<double>& block, Panel<double> q)>;

  /// `spare` rows of the blocks are left for the residual function.
  LayerDescent(const Problem& problem, Index layer, LayerRule rule, Index spare)
      : problem_(&problem),
        index_(layer),
        layer_(problem.architecture.layer(layer)),
        rule_(rule),
        spare_(spare),
        pass_(problem, {{{layer_.units, layer_.fan_in()}}, 1}, spare + layer_.units),
        memory_(zeros(layer_.units, layer_.fan_in())),
        eigenvectors_(memory_) {
    if (rule.rate != LayerRule::Rate::optimal) require_positive(rule.value, "a layer's rate value");
    require(rule.rate != LayerRule::Rate::spectral || rule.value < 2,
            "a spectral rate's value must be below 2, not ", rule.value);
    require_fraction(rule.momentum, "a layer's momentum");
  }

  void step(Vector& weights, Residuals residuals) {
    const Matrix gradient = sum(residuals, nullptr, layer_.of(weights.data()));
    const Vector rates = find_rates(residuals, gradient);
    const Panel<double> w = layer_.of(weights.data());
    for (Index j = layer_.units_within(problem_->frozen); j < w.rows; ++j) {
      for (Index i = 0; i < w.cols; ++i) {
        const double raw = rates[j] * gradient(j, i);
        const double applied = (1 - rule_.momentum) * raw + rule_.momentum * memory_(j, i);
        memory_(j, i) = rule_.two_term ? raw : applied;
        w(j, i) += applied;
      }
    }
  }

 private:
  /// Without directions, γ_j for each unit; with them, A_j·d_j. `decayed` is what the penalty
  /// acts on: the weights or the directions.
  Matrix sum(Residuals residuals, const Matrix* directions, Panel<const double> decayed) {
    pass_.reduce([&](Signals<double>& block, Sums<double>& sums) {
      const Panel<double> q = block.spare(spare_, layer_.units);
      const Panel<double> deltas = block.deltas(index_);
      residuals(block, q);
      if (directions != nullptr) {
        multiply(deltas, panel(*directions), block.basis(index_));
        multiply_elements(deltas, deltas, q);
      }
      multiply_elements(deltas, deltas, block.weight());
      sums.add(0, deltas, block.basis(index_));
      sums.scalar(0) += block.total_weight();
    });
    Vector flat = zeros(problem_->architecture.size());
    Vector pull = flat;
    copy(decayed, layer_.of(flat.data()));
    problem_->penalty.evaluate(flat, &pull);
    const double share = problem_->divisor(pass_.scalar(0)) / 2;
    return as_matrix(pass_.matrix(0)) +
           (directions != nullptr ? share : -share) * as_matrix(layer_.of(pull.data()));
  }

  Matrix curve(Residuals residuals, const Matrix& directions) {
    return sum(residuals, &directions, panel(directions));
  }

  static double row_dot(const Matrix& a, const Matrix& b, Index j) {
    return dot(panel(a)[j], panel(b)[j], a.cols());
  }

  Vector find_rates(Residuals residuals, const Matrix& gradient) {
    Vector rates = filled(layer_.units, rule_.value);
    if (rule_.rate == LayerRule::Rate::optimal) {
      const Matrix curved = curve(residuals, gradient);
      for (Index j = 0; j < rates.size(); ++j)
        rates[j] = ratio(row_dot(gradient, gradient, j), row_dot(gradient, curved, j));
    } else if (rule_.rate == LayerRule::Rate::spectral) {
      const Vector largest = largest_eigenvalues(residuals);
      for (Index j = 0; j < rates.size(); ++j) rates[j] = ratio(rule_.value, largest[j]);
    }
    return rates;
  }

  /// Power iteration for all units at once, from last epoch's vectors and a nudge.
  Vector largest_eigenvalues(Residuals residuals) {
    Random random(1);
    for (double& entry : eigenvectors_.reshaped<Eigen::RowMajor>())
      entry += 0.02 * random.uniform();
    Vector values = zeros(layer_.units);
    bool moving = true;
    for (int round = 0; round < 100 && moving; ++round) {
      const Matrix curved = curve(residuals, eigenvectors_);
      moving = false;
      for (Index j = 0; j < values.size(); ++j) {
        const double length = std::sqrt(row_dot(curved, curved, j));
        const double value = ratio(length, std::sqrt(row_dot(eigenvectors_, eigenvectors_, j)));
        moving |= std::abs(value - values[j]) > 1e-4 * value;
        values[j] = value;
        for (Index i = 0; i < curved.cols(); ++i) eigenvectors_(j, i) = ratio(curved(j, i), length);
      }
    }
    return values;
  }

  const Problem* problem_;
  Index index_;
  Layer layer_;
  LayerRule rule_;
  Index spare_;
  Pass<double> pass_;
  Matrix memory_;
  Matrix eigenvectors_;
};

}  // namespace detail
}  // namespace accrete
