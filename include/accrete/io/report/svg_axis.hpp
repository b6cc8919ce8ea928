#pragma once

// A plot's axis: its range, and round numbers to mark on it.

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "accrete/core/readable.hpp"
#include "accrete/core/types.hpp"

namespace accrete::detail {

/// The range of some finite numbers.
struct Extent {
  double low = huge;
  double high = -huge;

  void add(double value) {
    if (!is_finite(value)) return;
    low = (std::min)(low, value);
    high = (std::max)(high, value);
  }
};

/// Maps numbers to a share of a plot's side, and marks round ones.
class Axis {
 public:
  struct Tick {
    double value = 0;
    std::string label{};
  };

  static Axis linear(std::string title, Extent extent) {
    Axis axis(std::move(title), extent);
    axis.mark_steps();
    return axis;
  }

  /// Linear if the numbers are not all positive, or span too little to show two marks.
  static Axis logarithmic(std::string title, Extent extent) {
    if (extent.low <= 0 || extent.high < 6 * extent.low) return linear(std::move(title), extent);
    Axis axis(std::move(title), {std::log10(extent.low), std::log10(extent.high)});
    axis.is_logarithmic_ = true;
    axis.mark_decades();
    return axis;
  }

  /// The labels stand at 0, 1, ...
  static Axis labelled(std::string title, const std::vector<std::string>& labels) {
    Axis axis(std::move(title), {-0.4, static_cast<double>(labels.size()) - 0.6});
    for (const std::string& label : labels) {
      axis.ticks_.push_back({static_cast<double>(axis.ticks_.size()), label});
    }
    return axis;
  }

  /// From 0 to 1; a number beyond the axis is held at its end.
  double share(double value) const {
    const double place = ((is_logarithmic_ ? std::log10(value) : value) - low_) / (high_ - low_);
    return is_nan(place) ? 0 : std::clamp(place, 0.0, 1.0);
  }

  const std::string& title() const { return title_; }
  const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  Axis(std::string title, Extent extent) : title_(std::move(title)) {
    if (extent.low > extent.high) extent = {0, 1};
    const double span = extent.high - extent.low, size = std::abs(extent.high);
    const bool is_point = span <= 1e-12 * size + 1e-290;
    const double margin = !is_point ? 0.04 * span : size > 1e-290 ? 0.1 * size : 1;
    low_ = (std::max)(extent.low - margin, -huge / 4);
    high_ = (std::min)(extent.high + margin, huge / 4);
  }

  /// Steps of 1, 2 or 5 times a power of ten, and fewer of them if their labels are long.
  void mark_steps() {
    const double size = (std::max)(std::abs(low_), std::abs(high_));
    const bool is_wordy = size > 1e5 || size < 0.01 || size > 1e3 * (high_ - low_);
    const double least = (high_ - low_) / (is_wordy ? 4 : 7);
    const double decade = std::pow(10, std::floor(std::log10(least)));
    const double step = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
    for (int k = 0; k < 8; ++k) {
      const double value = (std::ceil(low_ / step) + k) * step;
      if (value <= high_) ticks_.push_back({value, rounded(value, 14)});
    }
  }

  void mark_decades() {
    const int stride = 1 + static_cast<int>((high_ - low_) / 6);
    for (int power = static_cast<int>(std::floor(low_)); power <= high_; power += stride) {
      for (const double factor : {1, 2, 5}) {
        const double place = power + std::log10(factor);
        if (place < low_ || place > high_ || (factor > 1 && high_ - low_ > 2.4)) continue;
        const double value = factor * std::pow(10, power);
        ticks_.push_back({value, rounded(value)});
      }
    }
  }

  std::string title_;
  double low_ = 0;
  double high_ = 1;
  bool is_logarithmic_ = false;
  std::vector<Tick> ticks_;
};

}  // namespace accrete::detail
