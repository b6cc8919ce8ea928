#pragma once

// The signs of weights that make a network rise or fall with some inputs, everywhere.

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/net/architecture.hpp"

namespace accrete::detail {

/// Activations rise, so a network rises with an input if no weight on any path from it is negative.
/// Such a weight is trained as its root θ, with w = sign·θ², which needs no bounds.
class Signs {
 public:
  Signs() = default;

  /// Each input has 1 to rise with it, −1 to fall, or 0.
  Signs(const Architecture& architecture, const std::vector<int>& trends) {
    if (!are_needed_for(trends)) return;
    signs_ = zeros(architecture.size());
    for (const Layer& layer : architecture.layers()) {
      fill(layer.unit_part(signs_.data()), 1);
      for (Index i = 0; i < layer.from_inputs; ++i)
        fill(layer.of(signs_.data()).columns(i, 1), trends[i]);
    }
  }

  static bool are_needed_for(const std::vector<int>& trends) {
    return std::any_of(trends.begin(), trends.end(), [](int trend) { return trend != 0; });
  }

  bool empty() const { return signs_.size() == 0; }

  bool hold_for(const Vector& weights) const {
    return empty() || (signs_.cwiseProduct(weights).array() >= 0).all();
  }

  /// A weight of the wrong sign has the root of its size.
  Vector roots(const Vector& weights) const {
    return empty() ? weights : is_free().select(weights, weights.cwiseAbs().cwiseSqrt());
  }
  Vector weights(const Vector& roots) const {
    return empty() ? roots : is_free().select(roots, signs_.cwiseProduct(roots.cwiseAbs2()));
  }

  /// From the gradient by the weights to that by their roots.
  void chain(const Vector& roots, Vector& gradient) const {
    gradient.array() *= is_free().select(1, 2 * signs_.cwiseProduct(roots).array());
  }

  /// Mirrors random weights to their signs. Units then pull together and not at random, so their
  /// weights shrink by the root of their number. A root of 0 has no gradient, and none is left.
  void impose(Network& network) const {
    if (empty()) return;
    constexpr double least = 0.05;
    Vector& w = network.weights;
    w = is_free().select(w, signs_.cwiseProduct(w.cwiseAbs().cwiseMax(least)));
    for (Index l = 1; l < network.architecture.depth(); ++l) {
      const Layer& layer = network.architecture.layer(l);
      as_matrix(layer.unit_part(w.data())) /= std::sqrt(layer.from_units);
    }
  }

 private:
  Eigen::Array<bool, Eigen::Dynamic, 1> is_free() const { return signs_.array() == 0; }

  Vector signs_;
};

}  // namespace accrete::detail
