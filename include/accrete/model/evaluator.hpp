#pragma once

// A model for one pattern at a time, with derivatives.

#include <memory>
#include <utility>
#include <vector>

#include "accrete/model/model_pass.hpp"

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
        inputs_(std::ssize(parts().encoding.inputs)),
        outputs_(parts().encoding.outputs()),
        reaches_(detail::reaches_at(parts(), level)),
        pass_(*model_, widest()),
        domain_gradient_(parts().domain.width()) {
    for (const Committee& committee : parts().committees) slopes_.emplace_back(committee, inputs_);
    result_.value = result_.low = result_.high = VectorOf<Scalar>::Zero(outputs_);
    result_.distance_gradient = VectorOf<Scalar>::Zero(inputs_);
    result_.jacobian = result_.jacobian_spread = TableOf<Scalar>::Zero(outputs_, inputs_);
  }

  /// Reads one number for each input. The result lasts until the next call.
  const Prediction<Scalar>& operator()(const Scalar* x,
                                       Derivatives derivatives = Derivatives::compute) noexcept {
    // For derivatives the pattern is repeated once for each output, to carry that output's delta.
    const bool differentiate = derivatives == Derivatives::compute;
    pass_.load(Panel<const Scalar>{x, inputs_, differentiate ? widest() : 1, 1, 0});
    pass_.assess([&](Index committee, Index member, Signals<Scalar>& block, const Scalar* weights) {
      if (!differentiate) return;
      block.seed_diagonal();
      block.backward(weights);
      block.input_deltas(weights, slopes_[committee].by_feature(member));
    });
    result_.status = pass_.status(0);
    result_.distance = pass_.distance(0);
    for (Index m = 0; m < outputs_; ++m) {
      const double value = pass_.value(m, 0);
      const double otherwise = parts().encoding.classifies() ? value : missing;
      if (!reaches_.empty()) pass_.find_ends(m, reaches_[m]);
      const Interval ends = reaches_.empty() ? Interval{otherwise, otherwise} : pass_.ends(0);
      result_.value[m] = static_cast<Scalar>(value);
      result_.low[m] = static_cast<Scalar>(ends.low);
      result_.high[m] = static_cast<Scalar>(ends.high);
    }
    if (!differentiate) return result_;
    for (Slopes& slopes : slopes_) find_jacobian(slopes, x);
    find_distance_gradient(x);
    return result_;
  }

 private:
  /// One committee's derivatives, with a column for each of its outputs.
  struct Slopes {
    Slopes(const Committee& of, Index inputs)
        : committee(&of),
          members(std::ssize(of.members)),
          features(std::ssize(of.features)),
          memory(members * features, of.width()),
          by_input(inputs * of.width(), members) {}

    Panel<Scalar> by_feature(Index member) {
      return memory.view().slice(member * features, features);
    }

    const Committee* committee;
    Index members;
    Index features;
    detail::Buffer<Scalar> memory;
    /// A row for each pair of an input and an output, and a column for each member.
    Matrix by_input;
  };

  const ModelParts& parts() const { return model_->parts; }

  Index widest() const {
    Index most = 0;
    for (const Committee& committee : parts().committees) most = std::max(most, committee.width());
    return most;
  }

  void find_jacobian(Slopes& slopes, const Scalar* x) {
    const Committee& committee = *slopes.committee;
    const Index width = committee.width();
    slopes.by_input.setZero();
    for (Index f = 0; f < slopes.features; ++f) {
      const Index i = committee.features[f].input;
      const double slope = committee.features[f].slope(x[i]);
      if (slope == 0) continue;
      for (Index m = 0; m < width; ++m) {
        for (Index k = 0; k < slopes.members; ++k)
          slopes.by_input(i * width + m, k) += slope * slopes.by_feature(k)(f, m);
      }
    }
    const bool classifies = parts().encoding.classifies();
    if (classifies && result_.status.trust != Trust::no_input) through_softmax(slopes.by_input);
    for (Index m = 0; m < width; ++m) {
      const Index row = classifies ? m : committee.outputs[m].target;
      const double scale =
          classifies ? 1 : committee.outputs[m].slope(pass_.uncertainty(row, 0).value);
      for (Index i = 0; i < inputs_; ++i) {
        const auto each = slopes.by_input.row(i * width + m).array();
        const double mean = each.mean();
        const double variance =
            detail::ratio((each - mean).square().sum(), static_cast<double>(slopes.members - 1));
        result_.jacobian(row, i) = static_cast<Scalar>(scale * mean);
        result_.jacobian_spread(row, i) = static_cast<Scalar>(scale * std::sqrt(variance));
      }
    }
  }

  /// Turns the slopes s of the scores into those of the probabilities: p_m·(s_m − Σ p·s).
  void through_softmax(Matrix& by_input) const {
    const auto p = result_.value.template cast<double>().array();
    for (Index i = 0; i < inputs_; ++i) {
      for (Index k = 0; k < by_input.cols(); ++k) {
        auto s = by_input.col(k).segment(i * outputs_, outputs_).array();
        s = p * (s - (p * s).sum()) / parts().temperature;
      }
    }
  }

  void find_distance_gradient(const Scalar* x) {
    pass_.meter().find_gradient(domain_gradient_.data());
    result_.distance_gradient.setZero();
    Index f = 0;
    for (const Feature& feature : parts().domain.features) {
      result_.distance_gradient[feature.input] +=
          static_cast<Scalar>(feature.slope(x[feature.input]) * domain_gradient_[f++]);
    }
  }

  std::shared_ptr<const detail::RoundedParts<Scalar>> model_;
  Index inputs_;
  Index outputs_;
  std::vector<Reach> reaches_;
  detail::ModelPass<Scalar> pass_;
  std::vector<Slopes> slopes_;
  Vector domain_gradient_;
  Prediction<Scalar> result_;
};

}  // namespace accrete
