#pragma once

// What the user's row weights mean for judging a fit, and for training on another scale.

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/fit/prepare/statistics.hpp"
#include "accrete/fit/prepare/tuning.hpp"

namespace accrete::detail {

/// Weights such as 1/y² say how precise a row is, not how much it matters. They show themselves by
/// becoming more even when multiplied by a power of the target. That product is the row's
/// importance, by which fits are judged; under a logarithm it is also the row's precision.
struct RowWeights {
  /// 0, 1 or 2.
  int power = 0;
  /// Keep the target and the weights near 1.
  double target_size = 1;
  double weight_size = 1;
  std::vector<double> by_class = {};

  /// `sample` is a fair sample of the usable rows. Only a lone positive target can have a power.
  static RowWeights of(const RowSource& sample, bool positive_target) {
    const Buffer<double> fields = read_all<double>(sample);
    const double* y = fields.view()[0];
    const double* w = fields.view()[sample.outputs()];
    const auto importances = [&](const RowWeights& rule) {
      std::vector<double> all(sample.rows());
      for (Index p = 0; p < sample.rows(); ++p) all[p] = rule.importance(w[p], y[p]);
      return all;
    };
    RowWeights best{.weight_size = *std::max_element(w, w + sample.rows())};
    const bool may_have_power = positive_target && sample.outputs() == 1;
    if (may_have_power) best.target_size = *std::min_element(y, y + sample.rows());
    // A power must do much more than chance could, with weights that are unrelated to the target.
    double record = 1.5 * effective_count(importances(best));
    for (int power = 1; may_have_power && power <= 2; ++power) {
      RowWeights rule = best;
      rule.power = power;
      const double count = effective_count(importances(rule));
      if (!improves(-count, -record)) continue;
      record = count;
      best = rule;
    }
    return best;
  }

  double importance(double weight, double target) const {
    const double factor = power > 0 ? std::pow(target / target_size, power) : 1;
    return std::clamp(weight / weight_size * factor, FitTuning::least_weight,
                      1 / FitTuning::least_weight);
  }

  /// Turns importances into weights for residuals under this curve of the target.
  void to_precisions(Curve curve, Panel<const double> targets, Panel<double> weights) const {
    const int left = power - facts_of(curve).noise_power;
    if (left <= 0) return;
    for (Index p = 0; p < targets.cols; ++p) {
      if (weights(0, p) > 0) weights(0, p) /= std::pow(targets(0, p) / target_size, left);
    }
  }
};

}  // namespace accrete::detail
