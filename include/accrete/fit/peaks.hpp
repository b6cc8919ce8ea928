#pragma once

// Tells a peak from glitches. Glitches strike anywhere; the rows of a peak lie together, and
// confirm each other.

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "accrete/fit/prepare/statistics.hpp"
#include "accrete/fit/prepare/tuning.hpp"

namespace accrete::detail {

/// A stretch of one axis: an input, or the rows' groups or times.
struct Stretch {
  Index axis = 0;
  double low = 0;
  double high = 0;
  /// Of all the rows, those that lie in it.
  double share = 1;

  bool holds(double x) const { return !is_nan(x) && x >= low && x <= high; }
};

struct Peak {
  /// The narrowest first.
  std::vector<Stretch> box = {};
  /// Among the points that it was found in.
  std::vector<Index> members = {};
};

/// Where ordinary rows lie: for each axis a fair sample of its values, sorted.
class Axes {
 public:
  Axes(std::vector<std::vector<double>> samples, double rows)
      : samples_(std::move(samples)), rows_(rows) {}

  Index count() const { return std::ssize(samples_); }
  double rows() const { return rows_; }

  /// It holds at least these few `known` rows, which the sample may have missed.
  Stretch stretch(Index axis, double low, double high, Index known) const {
    const std::vector<double>& sample = samples_[axis];
    const auto inside = std::upper_bound(sample.begin(), sample.end(), high) -
                        std::lower_bound(sample.begin(), sample.end(), low);
    const double share = ratio(static_cast<double>(inside), static_cast<double>(sample.size()));
    return {axis, low, high, std::clamp(static_cast<double>(known) / rows_, share, 1.0)};
  }

  /// The nearest sampled values beyond a stretch's ends, if there are any.
  std::optional<double> before(const Stretch& s) const {
    const Index rank = rank_in(samples_[s.axis], s.low);
    return rank > 0 ? std::optional(samples_[s.axis][rank - 1]) : std::nullopt;
  }
  std::optional<double> after(const Stretch& s) const {
    const auto next = std::upper_bound(samples_[s.axis].begin(), samples_[s.axis].end(), s.high);
    return next != samples_[s.axis].end() ? std::optional(*next) : std::nullopt;
  }

 private:
  std::vector<std::vector<double>> samples_;
  double rows_;
};

/// −log of Chernoff's bound on the chance that `hits` or more of `tries` fall in this share.
inline double improbability(double hits, double tries, double share) {
  if (hits <= tries * share) return 0;
  const double misses = tries - hits;
  return hits * std::log(hits / (tries * share)) +
         (misses > 0 ? misses * std::log(misses / (tries * (1 - share))) : 0);
}

/// The stretch that holds more of the `open` points, a row each, than chance explains, if any does.
inline std::optional<Stretch> densest_stretch(const Matrix& points, const std::vector<Index>& open,
                                              const Axes& axes) {
  const auto count = static_cast<double>(open.size());
  double record = std::log(static_cast<double>(axes.count()) * count / FitTuning::false_peaks);
  std::optional<Stretch> best;
  for (Index axis = 0; axis < axes.count(); ++axis) {
    std::vector<double> x;
    for (const Index p : open) {
      if (!is_nan(points(p, axis))) x.push_back(points(p, axis));
    }
    std::sort(x.begin(), x.end());
    // One point of each run only marks where it starts.
    for (std::size_t run = 2; run <= x.size(); run += 1 + run / 32) {
      for (std::size_t first = 0; first + run <= x.size(); first += 1 + run / 32) {
        const Stretch s = axes.stretch(axis, x[first], x[first + run - 1], static_cast<Index>(run));
        const double evidence = improbability(static_cast<double>(run - 1), count - 1, s.share);
        if (evidence <= record) continue;
        record = evidence;
        best = s;
      }
    }
  }
  return best;
}

/// The members' extent on each axis where that is much narrower than chance would make it.
inline std::vector<Stretch> box_around(const Matrix& points, const std::vector<Index>& members,
                                       const Axes& axes, const Stretch& first) {
  std::vector<Stretch> box{first};
  const auto others = static_cast<double>(members.size() - 1);
  for (Index axis = 0; axis < axes.count(); ++axis) {
    const Vector x = points(members, axis);
    if (axis == first.axis || !all_finite(x)) continue;
    const Stretch s = axes.stretch(axis, x.minCoeff(), x.maxCoeff(), x.size());
    const double chance =
        static_cast<double>(axes.count()) * (others + 1) * std::pow(s.share, others);
    if (chance < FitTuning::false_peaks) box.push_back(s);
  }
  return box;
}

/// The peaks among the `open` points, whose residuals are large and of one sign: boxes that hold
/// more of them than chance explains, and in which at least a quarter of the rows are theirs.
inline std::vector<Peak> find_peaks(const Matrix& points, std::vector<Index> open,
                                    const Axes& axes) {
  std::vector<Peak> peaks;
  constexpr int most_peaks = 16;
  for (int tries = 0; tries < most_peaks && open.size() >= 2; ++tries) {
    const std::optional<Stretch> stretch = densest_stretch(points, open, axes);
    if (!stretch) break;
    const auto inside = std::stable_partition(open.begin(), open.end(), [&](Index p) {
      return !stretch->holds(points(p, stretch->axis));
    });
    Peak peak{.members = {inside, open.end()}};
    open.erase(inside, open.end());
    peak.box = box_around(points, peak.members, axes, *stretch);
    double rows_inside = axes.rows();
    for (const Stretch& side : peak.box) rows_inside *= side.share;
    if (rows_inside <= 4 * static_cast<double>(peak.members.size()))
      peaks.push_back(std::move(peak));
  }
  return peaks;
}

}  // namespace accrete::detail
