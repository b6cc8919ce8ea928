#pragma once

// Lets a target's large residuals be confirmed by their neighbours, and notes the peaks that they
// form.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "accrete/fit/gaps.hpp"
#include "accrete/fit/neighbours.hpp"
#include "accrete/fit/residuals.hpp"

namespace accrete::detail {

/// A row's group or time. Rows that share one are neighbours too.
inline double key_of(const FitOptions& options, Index row) {
  return !options.groups.empty()  ? options.groups[row]
         : !options.order.empty() ? options.order[row]
                                  : 0;
}

/// For each cell a row: the inputs of its row, then its key.
inline Matrix positions(const FitData& data, const std::vector<Residual>& cells) {
  std::vector<Index> rows;
  rows.reserve(cells.size());
  for (const Residual& cell : cells) rows.push_back(cell.row);
  const Rows chosen = subset(data.given(), rows);
  Matrix points(chosen->rows(), chosen->inputs() + 1);
  for_each_block(*chosen, [&](Index first, Panel<double> block) {
    copy(block.slice(chosen->outputs() + 1, chosen->inputs()).transposed(),
         panel(points).slice(first, block.cols));
  });
  for (Index p = 0; p < points.rows(); ++p)
    points(p, chosen->inputs()) = key_of(data.options(), rows[p]);
  return points;
}

/// The axes of those positions.
inline Axes axes_of(const FitData& data) {
  const RowSource& sample = *data.sample();
  const Buffer<double> fields = read_all<double>(sample);
  std::vector<std::vector<double>> sorted;
  for (Index i = 0; i < sample.inputs(); ++i)
    sorted.push_back(sorted_values(fields.view().row(sample.outputs() + 1 + i)));
  sorted.push_back(data.sample_labels([&](Index row) { return key_of(data.options(), row); }));
  std::sort(sorted.back().begin(), sorted.back().end());
  return {std::move(sorted), data.independent_share() * static_cast<double>(data.rows())};
}

using Box = std::vector<Stretch>;

/// A peak that a model missed. Later fits remember it, whatever their scales.
struct Summit {
  Box box = {};
  /// Its middle is at the peak.
  Feature ramp = {};
  Index target = 0;
  /// In the user's units: its highest value, and what the model made of that row.
  double top = 0;
  double base = 0;
  /// Of new rows, as many as would make up its squared error if each missed the whole height.
  double share = 0;

  Gap gap_for(const Output& output) const {
    const ScalarMap back = output.map.inverse();
    return {ramp, target, std::pow(back(top) - back(base), 2), share};
  }
};

/// The whole team uses it in step.
class Confirmation {
 public:
  /// `mean_square` is that of all the target's residuals.
  Confirmation(const FitData& data, const Output& output, Neighbours& neighbours,
               double mean_square)
      : data_(&data),
        output_(&output),
        neighbours_(&neighbours),
        axes_(axes_of(data)),
        mean_square_(mean_square) {}

  /// Of this process's cells, those that lie in no peak, new or `known`.
  std::vector<Residual> unconfirmed(const std::vector<Residual>& cells,
                                    const std::vector<Summit>& known) {
    std::vector<Residual> rest;
    for (const bool above : {true, false}) {
      std::vector<Residual> side = cells;
      std::erase_if(side, [&](const Residual& cell) { return (cell.score > 0) != above; });
      const Matrix points = positions(*data_, side);
      std::vector<Box> boxes = find_boxes(pooled(points, side));
      for (const Summit& summit : known) {
        if (summit.target == output_->target) boxes.push_back(summit.box);
      }
      for (Index p = 0; p < points.rows(); ++p) {
        if (!lies_in(boxes, panel(points)[p])) rest.push_back(side[p]);
      }
    }
    return rest;
  }

  std::vector<Summit> summits;
  /// Ramps that would let the model follow them, with the doubt about where their edges lie.
  std::vector<Gap> edges;

 private:
  /// What follows a point's position when the team pools them.
  enum Field : Index { residual, actual, predicted, set_aside, fields };

  static bool lies_in(const std::vector<Box>& boxes, const double* point) {
    return std::any_of(boxes.begin(), boxes.end(), [&](const Box& box) {
      return std::all_of(box.begin(), box.end(),
                         [&](const Stretch& s) { return s.holds(point[s.axis]); });
    });
  }

  /// Copies of a row count once.
  Matrix pooled(const Matrix& points, const std::vector<Residual>& cells) const {
    constexpr Index most = 2000;  // more are too common to be anything but scattered
    const bool few = data_->team().place(points.rows()).total <= most;
    std::vector<double> mine;
    for (Index p = 0; few && p < points.rows(); ++p) {
      const auto is_copy = [&](const Residual& other) {
        return other.residual == cells[p].residual;
      };
      if (std::any_of(cells.begin(), cells.begin() + p, is_copy)) continue;
      mine.insert(mine.end(), panel(points)[p], panel(points)[p + 1]);
      mine.insert(mine.end(), {cells[p].residual, cells[p].actual, cells[p].predicted,
                               static_cast<double>(cells[p].set_aside)});
    }
    const std::vector<double> all = data_->team().gather(mine);
    const Index width = points.cols() + fields;
    return to_matrix(panel(all.data(), std::ssize(all) / width, width));
  }

  /// A model may have learnt most of a peak, and leave only a row or two with large residuals. So
  /// values along one input have the first word, and then the residuals' own places.
  std::vector<Box> find_boxes(const Matrix& all) {
    const auto field = [&](Index p, Field which) { return all(p, axes_.count() + which); };
    std::vector<double> sizes(all.rows());
    for (Index p = 0; p < all.rows(); ++p) sizes[p] = std::abs(field(p, residual));
    const std::vector<Index> falling = largest(sizes, all.rows());
    std::vector<Index> open = falling;
    std::vector<Box> boxes;
    const auto keep = [&](const Box& box, double members, double missed_square,
                          double height_square) {
      const auto is_inside = [&](Index p) { return lies_in({box}, panel(all)[p]); };
      std::erase_if(open, is_inside);
      const auto highest = std::find_if(falling.begin(), falling.end(), is_inside);
      const auto next = std::find_if(highest + 1, falling.end(), is_inside);
      // A fit ripples around a glitch. Only one without the row shows whether it has shoulders.
      if (next != falling.end() && field(*highest, set_aside) == 0 &&
          sizes[*highest] > FitTuning::towering * sizes[*next])
        return;
      note(box, members, panel(all)[*highest], missed_square, height_square);
      boxes.push_back(box);
    };
    for (const Index p : falling) {
      if (sizes[p] < FitTuning::least_peak || lies_in(boxes, panel(all)[p])) continue;
      const double halfway = std::midpoint(field(p, actual), field(p, predicted));
      const auto run = neighbours_->run_through(panel(all)[p], field(p, actual), halfway,
                                                static_cast<double>(all.rows()));
      if (!run) continue;
      const ScalarMap back = output_->map.inverse();
      keep({run->stretch}, run->stretch.share * axes_.rows(), sizes[p] * sizes[p],
           std::pow(back(field(p, actual)) - back(run->beside), 2));
    }
    const auto keep_peak = [&](const Peak& peak) {
      const Vector heights = all(peak.members, axes_.count() + residual);
      const auto members = static_cast<double>(heights.size());
      keep(peak.box, members, dot(heights, heights) / members, dot(heights, heights) / members);
    };
    for (const Peak& peak : find_peaks(all, open, axes_)) keep_peak(peak);
    while (const std::optional<Peak> spot = spot_around_highest(all, open)) keep_peak(*spot);
    return boxes;
  }

  /// A spot is narrow in all the inputs at once, and may stand out along none of them.
  std::optional<Peak> spot_around_highest(const Matrix& all, const std::vector<Index>& open) const {
    if (open.size() < 2) return std::nullopt;
    const Matrix suspects = all(open, Eigen::seqN(0, all.cols()));
    Index highest = 0;
    if (suspects.col(axes_.count() + residual).cwiseAbs().maxCoeff(&highest) <
        FitTuning::least_peak)
      return std::nullopt;
    Peak spot{.members = neighbours_->crowd_around(suspects, highest)};
    if (spot.members.empty()) return std::nullopt;
    for (Index& member : spot.members) member = open[member];
    for (Index axis = 0; axis < axes_.count(); ++axis) {
      const Vector x = all(spot.members, axis);
      if (all_finite(x))
        spot.box.push_back(axes_.stretch(axis, x.minCoeff(), x.maxCoeff(), x.size()));
    }
    std::stable_sort(spot.box.begin(), spot.box.end(),
                     [](const Stretch& a, const Stretch& b) { return a.share < b.share; });
    return spot;
  }

  /// A peak along a number widens the intervals there. If it fills its stretch of that input, and
  /// bends the fit, two ramps can draw it. `highest` is its row with the largest residual.
  void note(const Box& box, double members, const double* highest, double missed_square,
            double height_square) {
    const Stretch& s = box.front();
    const bool fills = s.share * axes_.rows() <= 2 * members;
    if (s.axis >= std::ssize(data_->inputs()) || !data_->inputs()[s.axis].scales ||
        missed_square < std::pow(FitTuning::least_peak, 2) ||
        (fills && s.share > FitTuning::widest_peak && members > FitTuning::blocks))
      return;
    const std::optional<double> before = axes_.before(s);
    const std::optional<double> after = axes_.after(s);
    const double from = before.value_or(s.low);
    const double to = after.value_or(s.high);
    const double share = members / axes_.rows();
    const Index target = output_->target;
    const double* values = highest + axes_.count();
    summits.push_back({box, Feature::ramp(s.axis, from - (to - from) / 2, to + (to - from) / 2),
                       target, values[actual], values[predicted],
                       share * missed_square / std::pow(values[residual], 2)});
    if (members < 2.5 || !fills || height_square * share < FitTuning::bending_share * mean_square_)
      return;
    // The true edge lies anywhere on its ramp. A row there errs by up to the whole height.
    const double spacing = 2 / static_cast<double>(data_->sample()->rows());
    if (before)
      edges.push_back({Feature::ramp(s.axis, from, s.low), target, height_square / 4, spacing});
    if (after)
      edges.push_back({Feature::ramp(s.axis, s.high, to), target, height_square / 4, spacing});
  }

  const FitData* data_;
  const Output* output_;
  Neighbours* neighbours_;
  Axes axes_;
  double mean_square_;
};

}  // namespace accrete::detail
