#pragma once

// The steps on minibatches with which `Automatic` opens.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "accrete/objective/objective.hpp"
#include "accrete/trainers/detail/opening_rules.hpp"
#include "accrete/trainers/detail/scaled_inverse.hpp"
#include "accrete/trainers/detail/shuffled_batches.hpp"

namespace accrete::detail {

/// One run of SOAP, on growing batches. Its steps are noisy until the end, so what it shows is a
/// running mean of the weights, which is good at any time.
class Opening {
 public:
  Opening(Objective& sample, Index rows, const Vector& start, std::uint64_t seed)
      : sample_(&sample),
        batches_(*sample.problem().rows, seed),
        rows_(rows),
        plan_(opening_visits(net(), rows)),
        weights_(start) {
    for (Layer free : net().layers()) {
      const Index frozen = free.units_within(sample.problem().frozen);
      free.offset += frozen * free.fan_in();
      free.units -= frozen;
      const bool hidden = free.offset < net().output().offset;
      if (free.units > 0) layers_.emplace_back(free, hidden);
    }
  }

  /// Takes some steps, and leaves the latest weights' mean. Returns whether more are to come.
  bool advance(Vector& mean) {
    const Index pause = std::min(plan_, next_pause(visits_, rows_));
    while (visits_ < pause) {
      step();
      mean += (weights_ - mean) *
              (1 / std::max(1.0, tuning.averaged_share * static_cast<double>(steps_)));
    }
    sample_->use_all_rows();
    return visits_ < plan_;
  }

  /// Ends the opening: `inverse` is to start from the curvature that it has seen.
  std::unique_ptr<InverseHessian> hand_over(std::unique_ptr<InverseHessian> inverse) {
    for (SoapLayer& layer : layers_) layer.find_scales();
    return std::make_unique<ScaledInverse>(std::move(layers_), std::move(inverse));
  }

  Index visits() const { return visits_; }

 private:
  static constexpr const auto& tuning = automatic_tuning.opening;

  const Architecture& net() const { return sample_->architecture(); }

  void step() {
    sample_->use_rows(batches_.next(opening_batch(++steps_)));
    sample_->gradient(weights_, gradient_);
    const double left = 1 - static_cast<double>(visits_) / static_cast<double>(plan_);
    const double pace = opening_pace(steps_, left);
    // Units that saturate early stay so, on a plateau. Decay holds them back, and fades out.
    const double keep = 1 - tuning.decay * pace * left * left;
    for (SoapLayer& layer : layers_) {
      const bool hidden = layer.is_hidden();
      layer.step(weights_, gradient_, hidden ? keep : 1,
                 pace * opening_rate(layer.fan_in(), hidden));
    }
    visits_ += batches_.size();
    if (steps_ < next_axes_) return;
    for (SoapLayer& layer : layers_) layer.update_axes();
    next_axes_ += std::min(steps_, steps_between_axes(net(), batches_.size()));
  }

  Objective* sample_;
  ShuffledBatches batches_;
  Index rows_;
  Index plan_;  ///< rows to visit
  Vector weights_;
  Vector gradient_;
  std::vector<SoapLayer> layers_;
  Index steps_ = 0;
  Index visits_ = 0;
  Index next_axes_ = 2;
};

}  // namespace accrete::detail
