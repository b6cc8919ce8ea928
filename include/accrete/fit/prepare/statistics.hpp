#pragma once

// Summaries of one column of numbers.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/core/team.hpp"
#include "accrete/model/calibration.hpp"

namespace accrete::detail {

inline std::vector<double> sorted_distinct(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// How many of the sorted values lie below this one.
inline Index rank_in(const std::vector<double>& sorted, double value) {
  return std::lower_bound(sorted.begin(), sorted.end(), value) - sorted.begin();
}

/// The values of a row that are not missing, sorted.
inline std::vector<double> sorted_values(Panel<const double> row) {
  std::vector<double> values(row.data, row.data + row.cols);
  std::erase_if(values, is_nan);
  std::sort(values.begin(), values.end());
  return values;
}

/// The first four moments of some numbers of any size.
struct Spread {
  double mean = 0;
  double deviation = 0;
  double skewness = 0;
  double kurtosis = 0;

  static Spread of(const std::vector<double>& sorted) {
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

  /// Of the values through a rising function.
  template <class Function>
  static Spread of(std::vector<double> sorted, const Function& f) {
    std::transform(sorted.begin(), sorted.end(), sorted.begin(), f);
    return of(sorted);
  }
};

/// The few lowest and highest values of a column, which a sample would miss.
class Extremes {
 public:
  void add(double x) {
    keep(lowest_, x);
    keep(highest_, -x);
  }
  void merge(const Team& team) {
    for (std::vector<double>* side : {&lowest_, &highest_}) {
      for (const double x : team.gather(std::exchange(*side, {}))) keep(*side, x);
    }
  }

  /// Of values seen, up to five.
  Index count() const { return std::ssize(lowest_); }
  double least() const { return lowest_.front(); }
  double most() const { return -highest_.front(); }
  /// The fifth from each end.
  double inner_low() const { return lowest_.back(); }
  double inner_high() const { return -highest_.back(); }

  /// A sorted sample, held between the extremes and with them at its ends.
  std::vector<double> complete(std::vector<double> sample) const {
    sample.resize(std::max<std::size_t>(sample.size(), 2), most());
    for (double& x : sample) x = std::clamp(x, least(), most());
    sample.front() = least();
    sample.back() = most();
    return sample;
  }

 private:
  static constexpr std::size_t kept = 5;

  static void keep(std::vector<double>& side, double x) {
    if (side.size() == kept && x >= side.back()) return;
    side.insert(std::upper_bound(side.begin(), side.end(), x), x);
    if (side.size() > kept) side.pop_back();
  }

  std::vector<double> lowest_;   ///< rising
  std::vector<double> highest_;  ///< negated, rising
};

}  // namespace accrete::detail
