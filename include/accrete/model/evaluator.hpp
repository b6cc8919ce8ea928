#pragma once

#include <memory>
#include <utility>

#include "accrete/model/committee.hpp"

namespace accrete {

/// Everything about one pattern, in the user's units. For classes the outputs are the
/// probabilities, and `low` and `high` equal them. A model without intervals gives NaN for those.
template <Real Scalar>
struct Prediction {
  VectorOf<Scalar> value;
  VectorOf<Scalar> low;
  VectorOf<Scalar> high;
  Status status;
  /// From the training data; above 1 is far.
  Scalar distance = 0;
  /// A row per output and a column per input. Zero for categories and for missing or held inputs.
  TableOf<Scalar> jacobian;
  /// The deviation of the members' Jacobians.
  TableOf<Scalar> jacobian_spread;
  VectorOf<Scalar> distance_gradient;
};

enum class Derivatives { skip, compute };

/// A model for one pattern at a time, with no allocation, lock or exception. It holds scratch
/// memory, so give each thread its own, from `Model::evaluator`.
template <Real Scalar>
class Evaluator {
 public:
  Evaluator(std::shared_ptr<const detail::RoundedParts<Scalar>> model, double level)
      : model_(std::move(model)),
        inputs_(std::ssize(encoding().inputs)),
        outputs_(encoding().outputs()),
        committee_(*model_, outputs_),
        slopes_(model_->weights.size() * encoding().features(), outputs_),
        feature_gradient_(encoding().features()),
        multipliers_(outputs_) {
    for (Index m = 0; m < std::ssize(model_->parts.intervals); ++m)
      multipliers_[m] = model_->parts.intervals[static_cast<std::size_t>(m)].multiplier(level);
    result_.value = result_.low = result_.high = cast<Scalar>(zeros(outputs_));
    result_.distance_gradient = cast<Scalar>(zeros(inputs_));
    result_.jacobian.resize(outputs_, inputs_);
    std::fill_n(result_.jacobian.data(), result_.jacobian.size(), Scalar{0});
    result_.jacobian_spread = result_.jacobian;
  }

  /// Reads one number for each input. The result lasts until the next call.
  const Prediction<Scalar>& operator()(const Scalar* x,
                                       Derivatives derivatives = Derivatives::compute) noexcept {
    // For derivatives the pattern is repeated once for each output, to carry that output's delta.
    const bool differentiate = derivatives == Derivatives::compute;
    committee_.load(Panel<const Scalar>{x, inputs_, differentiate ? outputs_ : 1, 1, 0});
    committee_.assess([&](Index member, Signals<Scalar>& block, const Scalar* weights) {
      if (!differentiate) return;
      block.seed_diagonal();
      block.backward(weights);
      block.input_deltas(weights, member_slopes(member));
    });
    result_.status = committee_.status(0);
    result_.distance = committee_.distance(0);
    for (Index m = 0; m < outputs_; ++m) {
      const double value = committee_.value(m, 0);
      const double half_width = encoding().classifies() ? 0
                                : model_->parts.intervals.empty()
                                    ? missing
                                    : multipliers_[m] * committee_.deviation(m, 0);
      result_.value[m] = static_cast<Scalar>(value);
      result_.low[m] = static_cast<Scalar>(value - half_width);
      result_.high[m] = static_cast<Scalar>(value + half_width);
    }
    if (differentiate) to_user_units(x);
    return result_;
  }

 private:
  const Encoding& encoding() const { return model_->parts.encoding; }

  /// ∂output/∂feature of one member: a row per feature.
  Panel<Scalar> member_slopes(Index member) {
    return slopes_.view().slice(member * feature_gradient_.size(), feature_gradient_.size());
  }

  /// Turns one member's slopes for one feature from scores into probabilities: p_m·(s_m − Σ p·s).
  void through_softmax(Scalar* slopes) const {
    double mean = 0;
    for (Index m = 0; m < outputs_; ++m) mean += result_.value[m] * slopes[m];
    for (Index m = 0; m < outputs_; ++m)
      slopes[m] =
          static_cast<Scalar>(result_.value[m] * (slopes[m] - mean) / model_->parts.temperature);
  }

  void to_user_units(const Scalar* x) {
    std::fill_n(feature_gradient_.data(), feature_gradient_.size(), 0.0);
    committee_.meter().add_gradient(feature_gradient_.data());
    const Index members = model_->weights.size();
    Index feature = 0;
    for (Index i = 0; i < inputs_; ++i) {
      const InputColumn& column = encoding().inputs[static_cast<std::size_t>(i)];
      const Index own = std::exchange(feature, feature + column.features());
      if (!column.has_number()) continue;
      const double slope = column.slope(x[i]);
      result_.distance_gradient[i] = static_cast<Scalar>(slope * feature_gradient_[own]);
      for (Index k = 0; k < members && encoding().classifies() && slope != 0; ++k)
        through_softmax(member_slopes(k)[own]);
      for (Index m = 0; m < outputs_; ++m) {
        double mean = 0;
        double energy = 0;
        for (Index k = 0; k < members; ++k) mean += member_slopes(k)(own, m);
        mean /= static_cast<double>(members);
        for (Index k = 0; k < members; ++k) energy += std::pow(member_slopes(k)(own, m) - mean, 2);
        const double scale =
            slope *
            (encoding().classifies() ? 1 : encoding().targets[static_cast<std::size_t>(m)].scale);
        result_.jacobian(m, i) = static_cast<Scalar>(scale * mean);
        result_.jacobian_spread(m, i) =
            static_cast<Scalar>(scale * std::sqrt(ratio(energy, static_cast<double>(members - 1))));
      }
    }
  }

  std::shared_ptr<const detail::RoundedParts<Scalar>> model_;
  Index inputs_;
  Index outputs_;
  detail::Committee<Scalar> committee_;
  Buffer<Scalar> slopes_;
  Vector feature_gradient_;
  Vector multipliers_;
  Prediction<Scalar> result_;
};

}  // namespace accrete
