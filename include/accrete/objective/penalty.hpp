#pragma once

// The terms of a cost that depend on the weights alone.

#include <optional>
#include <vector>

#include "accrete/net/architecture.hpp"

namespace accrete {

/// Weight decay by group: cost = MSE + Σ decay·weight². Thresholds never decay.
struct WeightDecay {
  /// For every group that has no value of its own below.
  double all = 0;
  /// One for each input: its weights into the first hidden layer.
  std::vector<double> inputs = {};
  /// One for each hidden layer: the weights that leave it.
  std::vector<double> layers = {};
  /// The weights from the inputs to the outputs.
  std::optional<double> bypass = {};
};

namespace detail {

/// Σ w·Λ·wᵀ over units, with one Λ for all the units of a layer. Λ starts out diagonal; a change
/// of input coordinates fills in the part that belongs to the inputs.
class Penalty {
 public:
  Penalty() = default;

  Penalty(const Architecture& architecture, const WeightDecay& decay) {
    detail::require_none_or(architecture.inputs(), decay.inputs.size(), "decay.inputs");
    detail::require_none_or(architecture.depth(), decay.layers.size(), "decay.layers");
    bool any = false;
    const auto checked = [&](double value) {
      detail::require(is_finite(value) && value >= 0, "a decay must be 0 or more, not ", value);
      any |= value > 0;
      return value;
    };
    const auto pick = [&](const std::vector<double>& group, Index i) {
      return group.empty() ? decay.all : group[static_cast<std::size_t>(i)];
    };
    for (Index l = 0; l <= architecture.depth(); ++l) {
      const Layer& layer = architecture.layer(l);
      Vector& diagonal = terms_.emplace_back(layer).diagonal;
      for (Index i = 0; i < layer.from_inputs; ++i) {
        diagonal[i] = checked(l < architecture.depth() ? pick(decay.inputs, i)
                                                       : decay.bypass.value_or(decay.all));
      }
      for (Index j = 0; j < layer.from_units; ++j) {
        diagonal[layer.first_unit_column() + j] = checked(pick(decay.layers, l - 1));
      }
    }
    if (!any) terms_.clear();
  }

  /// pull·‖w − anchor‖² over all weights, thresholds too. It is for the problem's own coordinates.
  static Penalty towards(Vector anchor, double pull) {
    Penalty penalty;
    penalty.anchor_ = std::move(anchor);
    penalty.pull_ = pull;
    return penalty;
  }

  bool empty() const { return terms_.empty() && pull_ == 0; }

  /// Returns the penalty and, given a gradient, adds 2·w·Λ to it.
  double evaluate(const Vector& weights, Vector* gradient = nullptr) const {
    double sum = 0;
    if (pull_ > 0) {
      const Vector change = weights - anchor_;
      sum = pull_ * dot(change, change);
      if (gradient != nullptr) *gradient += 2 * pull_ * change;
    }
    for (const Term& term : terms_)
      sum += term.evaluate(weights.data(), gradient != nullptr ? gradient->data() : nullptr);
    return sum;
  }

  /// block += Λ, for one unit of layer l.
  void add_curvature(Index l, Panel<double> block) const {
    for (Index i = 0; i < block.rows; ++i) block(i, i) += pull_;
    if (terms_.empty()) return;
    const Term& term = terms_[l];
    for (Index i = 0; i < term.layer.fan_in(); ++i) {
      if (i < term.dense.rows()) {
        add_to(block[i], panel(term.dense)[i], term.dense.cols());
      } else {
        block(i, i) += term.diagonal[i];
      }
    }
  }

  /// The same for all of its units, in a matrix over the weights from `first` on.
  void add_layer_curvature(const Architecture& architecture, Index l, Panel<double> matrix,
                           Index first = 0) const {
    const Layer& layer = architecture.layer(l);
    for (Index j = 0; j < layer.units; ++j) {
      const Index at = layer.offset - first + j * layer.fan_in();
      add_curvature(l, matrix.slice(at, layer.fan_in()).columns(at, layer.fan_in()));
    }
  }

  /// The same penalty, times `hidden_scale` on the hidden layers, for input weights w′ such that
  /// w = (w′·mix)∘scale. An empty `mix` is the identity.
  Penalty in_coordinates(const Vector& scale, const Matrix& mix, double hidden_scale) const {
    detail::require(pull_ == 0, "a pull towards earlier weights cannot be whitened");
    Penalty result = *this;
    for (Term& term : result.terms_) {
      const Index n = term.layer.from_inputs;
      const double factor = &term == &result.terms_.back() ? 1 : hidden_scale;
      for (Index i = 0; i < term.diagonal.size(); ++i) {
        term.diagonal[i] *= factor * (i < n ? scale[i] * scale[i] : 1);
      }
      if (n == 0 || mix.size() == 0) continue;
      Matrix scaled = mix;
      for (Index r = 0; r < n; ++r) {
        for (Index i = 0; i < n; ++i) scaled(r, i) *= term.diagonal[i];
      }
      term.dense = product(panel(scaled), panel(mix).transposed());
    }
    return result;
  }

 private:
  struct Term {
    explicit Term(const Layer& place) : layer(place), diagonal(zeros(place.fan_in())) {}

    double evaluate(const double* weights, double* gradient) const {
      return dispatch<double>([&]<class P>() ACCRETE_KERNEL {
        const Index n = layer.fan_in();
        P packs = 0;
        double sum = 0;
        for (Index j = 0; j < layer.units; ++j) {
          const double* w = layer.of(weights)[j];
          double* g = gradient != nullptr ? layer.of(gradient)[j] : nullptr;
          const auto add = [&](Index i, double pull) {
            sum += pull * w[i];
            if (g != nullptr) g[i] += 2 * pull;
          };
          Index i = 0;
          for (; i < dense.rows(); ++i) add(i, dot(panel(dense)[i], w, dense.cols()));
          for (; i + P::lanes <= n; i += P::lanes) {
            const P pull = P::load(diagonal.data() + i) * P::load(w + i);
            packs = mad(pull, P::load(w + i), packs);
            if (g != nullptr) mad(2, pull, P::load(g + i)).store(g + i);
          }
          for (; i < n; ++i) add(i, diagonal[i] * w[i]);
        }
        return sum + packs.sum();
      });
    }

    Layer layer;
    Vector diagonal;
    Matrix dense;  ///< if not empty, stands in for the inputs' part of the diagonal
  };

  std::vector<Term> terms_;
  Vector anchor_;
  double pull_ = 0;
};

}  // namespace detail
}  // namespace accrete
