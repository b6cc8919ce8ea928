#pragma once

// Learns one input's trusted range, and the scales on which networks may see it.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "accrete/fit/prepare/periodic_input.hpp"
#include "accrete/fit/prepare/statistics.hpp"
#include "accrete/fit/prepare/tuning.hpp"

namespace accrete::detail {

/// Each map standardises the input, and holds it a little beyond the values that it is for.
struct InputScales {
  /// Straight, through every value.
  ScalarMap whole = {};
  /// Straight, through all but the outliers, which would squash the others.
  ScalarMap held = {};
  /// The same, but through asinh where that tames a long tail; and held sooner, as networks do not
  /// extrapolate and a wild input would throw them far out.
  ScalarMap tamed = {};
  /// If the input is positive.
  std::optional<ScalarMap> log = {};
  /// The low end of the trusted range under that.
  double log_low = 0;
  /// If the input is periodic, networks see these in place of any other.
  std::vector<ScalarMap> around = {};
};

struct InputFacts {
  InputColumn column = {};
  /// None for a category or a constant.
  std::optional<InputScales> scales = {};
  bool has_missing = false;
  /// The distinct values of a number that takes only a few.
  std::vector<double> levels = {};
};

/// New rows overshoot an extreme by about as much as it stands out from the fifth beside it. Where
/// rows are so few that this is much of the range, a quarter of that is all that they vouch for.
inline double range_margin(double standing_out, double width) {
  return std::min(1.5 * standing_out, width / 4) + 0.01 * width;
}

/// From a sample's quantiles, and then a look at every row.
class InputSurvey {
 public:
  InputSurvey(InputColumn column, std::vector<double> sorted_sample)
      : facts_{std::move(column)}, sample_(std::move(sorted_sample)) {
    facts_.column.shares.assign(facts_.column.levels.size(), 0);
    if (period() > 0) cut_circle();
    if (sample_.size() < 10 || facts_.column.is_category() || period() > 0) return;
    const Index trimmed = std::max<Index>(1, std::ssize(sample_) / 100);
    const std::vector<double> bulk(sample_.begin() + trimmed, sample_.end() - trimmed);
    if (bulk.front() == bulk.back()) return;
    choose_warp(bulk);
    // An outlier lies ten times the bulk's width beyond it. Under asinh, which counts in powers of
    // e, it lies as far out again as the bulk is wide, but 10⁴ times the bulk's end is enough.
    const double width = warp(bulk.back()) - warp(bulk.front());
    const double reach = warp_width_ > 0 ? std::min(width, 7.0) + 2 : 10 * width;
    fence_low_ = unwarp(warp(bulk.front()) - reach);
    fence_high_ = unwarp(warp(bulk.back()) + reach);
  }

  /// A category's codes must have been checked.
  void see(Panel<const double> values) {
    for (Index p = 0; p < values.cols; ++p) {
      const double x = facts_.column.wrapped(values(0, p));
      if (is_nan(x)) {
        facts_.has_missing = true;
      } else if (facts_.column.is_category()) {
        ++facts_.column.shares[static_cast<std::size_t>(x)];
      } else {
        (x >= fence_low_ && x <= fence_high_ ? ordinary_ : all_).add(x);
      }
    }
  }

  /// The whole team calls it at once.
  InputFacts finish(const Team& team) && {
    InputColumn& column = facts_.column;
    ordinary_.merge(team);
    all_.merge(team);
    team.sum(column.shares.data(), std::ssize(column.shares));
    facts_.has_missing = team.any(facts_.has_missing);
    if (column.is_category()) {
      const double total = std::accumulate(column.shares.begin(), column.shares.end(), 0.0);
      for (double& share : column.shares) share = ratio(share, total);
      column.typical = static_cast<double>(
          std::max_element(column.shares.begin(), column.shares.end()) - column.shares.begin());
    } else if (ordinary_.count() > 0) {
      finish_number();
      if (period() > 0) finish_circle();
      column.least = cut_.goes_round ? column.low : std::max(column.low, ordinary_.least());
      column.most = cut_.goes_round ? column.high : std::min(column.high, ordinary_.most());
    }
    return std::move(facts_);
  }

 private:
  double period() const { return facts_.column.period; }

  /// Until the range is known, values are wrapped from the cut on.
  void cut_circle() {
    cut_ = Cut::through(sample_, period());
    facts_.column.low = cut_.start;
    for (double& x : sample_) x = facts_.column.wrapped(x);
    std::sort(sample_.begin(), sample_.end());
  }

  void finish_circle() {
    InputColumn& column = facts_.column;
    column.low = cut_.goes_round ? cut_.start : std::max(column.low, cut_.start);
    column.high = std::min(cut_.goes_round ? huge : column.high, cut_.start + period());
    if (cut_.goes_round && facts_.levels.size() > 2) facts_.levels.push_back(column.high);
    if (facts_.scales) facts_.scales->around = maps_around(ordinary_.complete(sample_), period());
  }

  double warp(double x) const {
    return warp_width_ > 0 ? std::asinh((x - warp_origin_) / warp_width_) : x;
  }
  double unwarp(double u) const {
    return warp_width_ > 0 ? warp_origin_ + warp_width_ * std::sinh(u) : u;
  }

  /// asinh is a logarithm that is defined everywhere. It is used if the tail is long, by the
  /// skewness of a column of one sign or else by the kurtosis, and asinh takes 30% off that.
  void choose_warp(const std::vector<double>& bulk) {
    const bool one_sided = bulk.front() >= 0 || bulk.back() <= 0;
    const auto tail = [&](const Spread& s) {
      return one_sided ? std::abs(s.skewness) : s.kurtosis;
    };
    const double before = tail(Spread::of(bulk));
    if (before < (one_sided ? 1 : 8)) return;
    warp_origin_ = one_sided ? 0 : quantile(bulk, 0.5);
    std::vector<double> sizes;
    for (const double x : bulk) {
      if (x != warp_origin_) sizes.push_back(std::abs(x - warp_origin_));
    }
    std::sort(sizes.begin(), sizes.end());
    warp_width_ = std::max(quantile(sizes, one_sided ? 0.02 : 0.3), 1e-100 * sizes.back());
    const double after = tail(Spread::of(bulk, [&](double x) { return warp(x); }));
    if (after >= 0.7 * before) warp_width_ = 0;
  }

  void finish_number() {
    InputColumn& column = facts_.column;
    const double least = ordinary_.least();
    const double most = ordinary_.most();
    require(std::max(-least, most) < 1e300, "input '", column.name, "' is too large to scale");
    const double width = most - least;
    column.typical = sample_.empty() ? least : quantile(sample_, 0.5);
    if (width <= 1e-300) {  // a constant, which float may round
      column.low = least - 1e-6 * std::abs(least);
      column.high = most + 1e-6 * std::abs(most);
      return;
    }
    const double near_width =
        warp_width_ > 0 ? std::min(width, warp_width_ + std::abs(least - warp_origin_)) : width;
    column.low = least - range_margin(ordinary_.inner_low() - least, near_width);
    column.high = most + range_margin(most - ordinary_.inner_high(), width);
    distrust_strays();
    facts_.levels = sorted_distinct(sample_);
    const bool is_binary = facts_.levels.size() <= 2;
    if (std::ssize(facts_.levels) > std::min(FitTuning::most_levels, std::ssize(sample_) / 2))
      facts_.levels.clear();

    all_.add(std::max(least, -1e300));
    all_.add(std::min(most, 1e300));
    InputScales& scales = facts_.scales.emplace();
    scales.held = straight(ordinary_);
    scales.whole = std::max(-all_.least(), all_.most()) < 1e300 ? straight(all_) : scales.held;
    scales.tamed = warp_width_ > 0 ? warped(scales.held) : scales.held;
    scales.tamed.low = std::max(scales.tamed.low, std::min(column.low, least) - width / 4);
    scales.tamed.high = std::max(column.high, most) + width / 4;
    if (all_.least() > 0 && most > FitTuning::least_log_ratio * least && !is_binary)
      add_log(scales);
  }

  /// A few values beyond a gap that is wider than all the others' range vouch for nothing in it.
  /// They may be slips, so the trusted range ends before the gap.
  void distrust_strays() {
    const std::vector<double> x = ordinary_.complete(sample_);
    const Index count = std::ssize(x);
    const Index few = std::max<Index>(1, count / 20);
    if (count < 10 || x[few] == x[count - 1 - few]) return;
    const double width = warp(x[count - 1 - few]) - warp(x[few]);
    InputColumn& column = facts_.column;
    for (Index k = 0; k < few; ++k) {
      const Index top = count - 2 - k;
      if (warp(x[k + 1]) - warp(x[k]) > width)
        column.low = x[k + 1] - range_margin(x[k + 5] - x[k + 1], x[count - 1 - few] - x[few]);
      if (warp(x[top + 1]) - warp(x[top]) > width)
        column.high = x[top] + range_margin(x[top] - x[top - 4], x[count - 1 - few] - x[few]);
    }
  }

  ScalarMap straight(const Extremes& ends) const {
    const Spread spread = Spread::of(ends.complete(sample_));
    const double width = ends.most() - ends.least();
    return {std::min(facts_.column.low, ends.least()) - width,
            std::max(facts_.column.high, ends.most()) + width, spread.mean, 1 / spread.deviation};
  }

  ScalarMap warped(const ScalarMap& held) const {
    const Spread spread =
        Spread::of(ordinary_.complete(sample_), [&](double x) { return warp(x); });
    const double far_below = unwarp(warp(ordinary_.least()) - 3 * spread.deviation);
    return {.low = std::min(facts_.column.low, std::max(held.low, far_below)),
            .high = held.high,
            .centre = warp_origin_,
            .gain = 1 / warp_width_,
            .curve = Curve::asinh,
            .offset = spread.mean,
            .scale = 1 / spread.deviation};
  }

  void add_log(InputScales& scales) const {
    const double least = ordinary_.least();
    const double gain = 1 / facts_.column.typical;
    const Spread spread =
        Spread::of(ordinary_.complete(sample_), [&](double x) { return std::log(x * gain); });
    const double width = std::log(ordinary_.most()) - std::log(least);
    const ScalarMap map{.low = std::min(all_.least(), least * std::exp(-std::min(width, 7.0))),
                        .high = scales.whole.high,
                        .gain = gain,
                        .curve = Curve::log,
                        .offset = spread.mean,
                        .scale = 1 / spread.deviation};
    if (!is_finite(map(map.low)) || !is_finite(map(map.high))) return;
    scales.log = map;
    const double margin = range_margin(std::log(ordinary_.inner_low() / least), width);
    scales.log_low = std::max(map.low, least * std::exp(-margin));
  }

  InputFacts facts_;
  std::vector<double> sample_;
  Cut cut_;
  double warp_origin_ = 0;
  double warp_width_ = 0;  ///< 0 for no warp
  double fence_low_ = -huge;
  double fence_high_ = huge;
  Extremes ordinary_;  ///< of the values between the fences
  Extremes all_;
};

}  // namespace accrete::detail
