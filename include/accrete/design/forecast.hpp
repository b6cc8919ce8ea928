#pragma once

// What a Gaussian process expects of one target, anywhere in a box.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "accrete/design/design_space.hpp"
#include "accrete/fit/kriging/process_fit.hpp"

namespace accrete::detail {

/// log Φ(z), for the standard normal distribution. Far down, Φ ≈ φ/|z|.
inline double log_chance_below(double z) {
  if (z > -30) return std::log(std::erfc(-z / std::numbers::sqrt2) / 2);
  return -z * z / 2 - std::log(-z * std::sqrt(2 * std::numbers::pi));
}

/// log E[max(z − Z, 0)] = log(φ + z·Φ), which far down is log(φ/z²). The improvement itself would
/// be 0 there, and give a search no lead (Ament and others 2023).
inline double log_improvement(double z) {
  const double log_density = -z * z / 2 - std::log(2 * std::numbers::pi) / 2;
  if (z < -30) return log_density - 2 * std::log(-z);
  return std::log(std::exp(log_density) + z * std::exp(log_chance_below(z)));
}

/// Inputs are raw, a pattern per column. Means and variances are on the scale of `output()`.
class Forecast {
 public:
  Forecast(const FitData& data, Index target, const DesignSpace& space, Supervisor& supervisor)
      : data_(&data),
        view_(reaching(likeliest_view(data, target, true, supervisor), space)),
        runs_(data, view_, true),
        hyper_(likeliest_lengths(runs_, values(), {}, supervisor)) {
    condition();
    const auto [mean, variance] = process_->held_out(runs_.ends);
    Cases cases;
    for (Index p = 0; p < runs_.count(); ++p)
      cases.push_back({{mean[p], variance[p]},
                       0,
                       values()[p] - mean[p],
                       runs_.present(0, p) * runs_.weights[p]});
    view_.outputs[0].interval = calibrate_interval(cases);
  }

  const Output& output() const { return view_.outputs[0]; }

  Posterior at(Panel<const double> raw) const {
    return process_->predict(encoded(view_.features, data_->encoding(), raw).view());
  }

  /// Takes it that runs there will give what it expects, so that it need not ask again.
  void believe(Panel<const double> raw) {
    const Index count = runs_.count() + raw.cols;
    runs_.values.conservativeResize(1, count);
    runs_.values.rightCols(raw.cols) = at(raw).mean.transpose();
    runs_.features.conservativeResize(runs_.features.rows(), count);
    runs_.features.rightCols(raw.cols) =
        to_matrix(encoded(view_.features, data_->encoding(), raw).view());
    runs_.weights.conservativeResizeLike(Vector::Ones(count));
    condition();
  }

 private:
  Vector values() const { return runs_.values.row(0); }

  /// Runs that crowd together need a larger nugget to be told apart.
  void condition() {
    process_.emplace(runs_.process(values(), runs_.count()));
    for (int tries = 0; process_->condition(hyper_) == huge; ++tries) {
      require(tries < 40, "no Gaussian process fits these runs");
      hyper_.logs.tail(process_->nuggets()).array() += 1;
    }
  }

  /// A view's features are held a little beyond the data, and an input that has not varied has
  /// none. These follow every input over its side of the box.
  Committee reaching(Committee view, const DesignSpace& space) const {
    for (Index i = 0; i < space.size(); ++i) {
      const Side& side = space.sides[i];
      if (!side.levels.empty()) continue;
      for (Feature& feature : view.features) {
        if (feature.input != i || feature.kind != Feature::Kind::number || feature.map.scale == 0)
          continue;
        if (feature.map.curve == Curve::log && side.low <= 0)
          feature.map = data_->inputs()[i].scales->whole;
        feature.map.low = std::min(feature.map.low, side.low);
        feature.map.high = std::max(feature.map.high, side.high);
      }
      if (data_->inputs()[i].scales || !side.is_free()) continue;
      const double deviation = (side.high - side.low) / std::sqrt(12.0);
      view.features.push_back({.input = i, .map = {.centre = side.at(0.5), .gain = 1 / deviation}});
    }
    return view;
  }

  const FitData* data_;
  Committee view_;
  Runs runs_;
  Hyperparameters hyper_;
  std::optional<GaussianProcess> process_;
};

}  // namespace accrete::detail
