#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "accrete/model/parts.hpp"

namespace accrete::detail {

/// The mean, deviation and skewness of some numbers of any size.
struct Spread {
  double mean = 0;
  double deviation = 0;
  double skewness = 0;
  double kurtosis = 0;

  ACCRETE_OUTLINE static Spread of(const std::vector<double>& sorted) {
    if (sorted.empty() || sorted.front() == sorted.back())
      return {sorted.empty() ? 0 : sorted.front()};
    const double middle = quantile(sorted, 0.5);
    const double size = std::max(middle - sorted.front(), sorted.back() - middle);
    const auto count = static_cast<double>(sorted.size());
    double mean = 0;
    for (const double x : sorted) mean += (x - middle) / size / count;
    double moments[3] = {};
    for (const double x : sorted) {
      const double d = (x - middle) / size - mean;
      moments[0] += d * d / count;
      moments[1] += d * d * d / count;
      moments[2] += d * d * d * d / count;
    }
    return {middle + size * mean, size * std::sqrt(moments[0]),
            moments[1] / std::pow(moments[0], 1.5), moments[2] / (moments[0] * moments[0])};
  }
};

/// The few lowest and highest values of a column, which a sample would miss.
struct Extremes {
  static constexpr std::size_t kept = 5;
  std::vector<double> lowest = {};   ///< rising
  std::vector<double> highest = {};  ///< negated, rising

  void add(double x) {
    keep(lowest, x);
    keep(highest, -x);
  }
  ACCRETE_LAZY void merge(const Team& team) {
    for (std::vector<double>* side : {&lowest, &highest}) {
      const std::vector<double> all = team.gather(std::exchange(*side, {}));
      for (const double x : all) keep(*side, x);
    }
  }
  /// New rows overshoot the extreme by about as much as it stands out from its neighbours.
  static double bound(const std::vector<double>& side, double width) {
    return side.front() - 1.5 * (side.back() - side.front()) - 0.01 * width;
  }

 private:
  /// A sorted insert, written out as std::vector's is slow to compile.
  static void keep(std::vector<double>& side, double x) {
    if (side.size() == kept && x >= side.back()) return;
    if (side.size() < kept) side.push_back(x);
    std::size_t place = side.size() - 1;
    for (; place > 0 && x < side[place - 1]; --place) side[place] = side[place - 1];
    side[place] = x;
  }
};

/// Learns how to encode one input, from a sample's quantiles and then a look at every row.
class InputSurvey {
 public:
  ACCRETE_LAZY InputSurvey(InputColumn column, std::vector<double> sorted_sample)
      : column_(std::move(column)), sample_(std::move(sorted_sample)) {
    column_.shares = std::vector<double>(column_.levels.size());
    if (sample_.size() < 10 || column_.is_category()) return;
    const std::size_t trimmed = std::max<std::size_t>(1, sample_.size() / 100);
    const std::vector<double> bulk(sample_.begin() + static_cast<Index>(trimmed),
                                   sample_.end() - static_cast<Index>(trimmed));
    if (bulk.front() == bulk.back()) return;
    choose_warp(bulk);
    // An outlier lies many times the bulk's width beyond it.
    const double width = warp(bulk.back()) - warp(bulk.front());
    const double reach = warp_width_ > 0 ? std::min(width, 7.0) + 2 : 10 * width;
    fence_low_ = unwarp(warp(bulk.front()) - reach);
    fence_high_ = unwarp(warp(bulk.back()) + reach);
  }

  ACCRETE_LAZY void see(Panel<const double> values) {
    for (Index p = 0; p < values.cols; ++p) {
      const double x = values(0, p);
      if (is_nan(x)) {
        column_.flags_missing = !column_.is_category();
      } else if (column_.is_category()) {
        ++column_.shares[static_cast<std::size_t>(x)];
      } else if (x >= fence_low_ && x <= fence_high_) {
        extremes_.add(x);
      }
    }
  }

  ACCRETE_LAZY void merge(const Team& team) {
    extremes_.merge(team);
    team.sum(column_.shares.data(), std::ssize(column_.shares));
    column_.flags_missing = team.any(column_.flags_missing);
  }

  ACCRETE_LAZY InputColumn column(bool may_warp) const {
    InputColumn c = column_;
    if (c.is_category()) {
      const double total = std::accumulate(c.shares.begin(), c.shares.end(), 0.0);
      for (double& share : c.shares) share = ratio(share, total);
      c.typical = static_cast<double>(std::max_element(c.shares.begin(), c.shares.end()) -
                                      c.shares.begin());
      return c;
    }
    if (extremes_.lowest.empty()) return c;
    const double least = extremes_.lowest.front();
    const double most = -extremes_.highest.front();
    require(std::max(-least, most) < 1e300, "input '", c.name, "' is too large to scale");
    const double width = most - least;
    c.typical = sample_.empty() ? least : quantile(sample_, 0.5);
    c.low = Extremes::bound(
        extremes_.lowest,
        warp_width_ > 0 ? std::min(width, warp_width_ + std::abs(least - warp_origin_)) : width);
    c.high = -Extremes::bound(extremes_.highest, width);
    c.hold_low = c.low - width;
    c.hold_high = c.high + width;
    c.centre = least;
    if (width <= 1e-300) {  // a constant, which float may round
      c.hold_low = c.low = least - 1e-6 * std::abs(least);
      c.hold_high = c.high = most + 1e-6 * std::abs(most);
      return c;
    }
    scale(c, least, most, may_warp && warp_width_ > 0);
    return c;
  }

 private:
  double warp(double x) const {
    return warp_width_ > 0 ? std::asinh((x - warp_origin_) / warp_width_) : x;
  }
  double unwarp(double u) const {
    return warp_width_ > 0 ? warp_origin_ + warp_width_ * std::sinh(u) : u;
  }

  /// asinh is a logarithm that is defined everywhere. It is used where it tames a long tail.
  ACCRETE_LAZY void choose_warp(const std::vector<double>& bulk) {
    const Spread plain = Spread::of(bulk);
    const bool one_sided = bulk.front() >= 0 || bulk.back() <= 0;
    if (one_sided ? std::abs(plain.skewness) < 1 : plain.kurtosis < 8) return;
    warp_origin_ = one_sided ? 0 : quantile(bulk, 0.5);
    std::vector<double> sizes;
    for (const double x : bulk) {
      if (x != warp_origin_) sizes.push_back(std::abs(x - warp_origin_));
    }
    std::sort(sizes.begin(), sizes.end());
    warp_width_ = std::max(quantile(sizes, one_sided ? 0.02 : 0.3), 1e-100 * sizes.back());
    std::vector<double> warped = bulk;
    for (double& x : warped) x = warp(x);
    const Spread after = Spread::of(warped);
    if (!(one_sided ? std::abs(after.skewness) < 0.7 * std::abs(plain.skewness)
                    : after.kurtosis < 0.7 * plain.kurtosis))
      warp_width_ = 0;
  }

  ACCRETE_LAZY void scale(InputColumn& c, double least, double most, bool warped) const {
    std::vector<double> values(sample_.size() + 2, least);
    for (std::size_t k = 0; k < sample_.size(); ++k)
      values[k + 1] = std::clamp(sample_[k], least, most);
    values.back() = most;
    for (double& x : values) x = warped ? warp(x) : x;
    const Spread spread = Spread::of(values);
    c.warped = warped;
    c.centre = warped ? warp_origin_ : spread.mean;
    c.gain = 1 / (warped ? warp_width_ : spread.deviation);
    if (!warped) return;
    c.warp_centre = spread.mean;
    c.warp_gain = 1 / spread.deviation;
    c.hold_low =
        std::min(c.low, std::max(c.hold_low, unwarp(values.front() - 3 * spread.deviation)));
  }

  InputColumn column_;
  std::vector<double> sample_;
  double warp_origin_ = 0;
  double warp_width_ = 0;  ///< 0 for no warp
  double fence_low_ = -huge;
  double fence_high_ = huge;
  Extremes extremes_;
};

}  // namespace accrete::detail
