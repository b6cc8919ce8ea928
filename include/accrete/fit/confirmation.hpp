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

  /// Of this process's cells, those that lie in no peak.
  std::vector<Residual> unconfirmed(const std::vector<Residual>& cells) {
    std::vector<Residual> rest;
    for (const bool above : {true, false}) {
      std::vector<Residual> side = cells;
      std::erase_if(side, [&](const Residual& cell) { return (cell.score > 0) != above; });
      const Matrix points = positions(*data_, side);
      const std::vector<Box> boxes = find_boxes(pooled(points, side));
      for (Index p = 0; p < points.rows(); ++p) {
        if (!lies_in(boxes, panel(points)[p])) rest.push_back(side[p]);
      }
    }
    return rest;
  }

  /// The peaks that the model misses.
  std::vector<Gap> peaks;
  /// Ramps that would let it follow them, with the doubt about where their edges lie.
  std::vector<Gap> edges;

 private:
  using Box = std::vector<Stretch>;

  /// What follows a point's position when the team pools them.
  enum Field : Index { residual, actual, predicted, fields };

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
      mine.insert(mine.end(), {cells[p].residual, cells[p].actual, cells[p].predicted});
    }
    const std::vector<double> all = data_->team().gather(mine);
    const Index width = points.cols() + fields;
    return to_matrix(panel(all.data(), std::ssize(all) / width, width));
  }

  /// A model may have learnt most of a peak, and leave only a row or two with large residuals. So
  /// values along one input have the first word, and then the residuals' own places.
  std::vector<Box> find_boxes(const Matrix& all) {
    const auto field = [&](Index p, Field which) { return all(p, axes_.count() + which); };
    std::vector<Box> boxes;
    for (Index p = 0; p < all.rows(); ++p) {
      if (std::abs(field(p, residual)) < FitTuning::least_peak || lies_in(boxes, panel(all)[p]))
        continue;
      const double halfway = std::midpoint(field(p, actual), field(p, predicted));
      const auto run = neighbours_->run_through(panel(all)[p], field(p, actual), halfway,
                                                static_cast<double>(all.rows()));
      if (!run) continue;
      boxes.push_back({run->stretch});
      const ScalarMap back = output_->map.inverse();
      note(run->stretch, run->stretch.share * axes_.rows(), std::pow(field(p, residual), 2),
           std::pow(back(field(p, actual)) - back(run->beside), 2));
    }
    std::vector<Index> open = first_indices(all.rows());
    std::erase_if(open, [&](Index p) { return lies_in(boxes, panel(all)[p]); });
    for (const Peak& peak : find_peaks(all, std::move(open), axes_)) {
      const Vector heights = all(peak.members, axes_.count() + residual);
      const auto members = static_cast<double>(heights.size());
      note(peak.box.front(), members, dot(heights, heights) / members,
           dot(heights, heights) / members);
      boxes.push_back(peak.box);
    }
    return boxes;
  }

  /// A peak along a number widens the intervals there. If it fills its stretch of that input, and
  /// bends the fit, two ramps can draw it.
  void note(const Stretch& s, double members, double missed_square, double height_square) {
    const bool fills = s.share * axes_.rows() <= 2 * members;
    if (s.axis >= std::ssize(data_->inputs()) || !data_->inputs()[s.axis].scales ||
        missed_square < std::pow(FitTuning::least_peak, 2) ||
        (fills && s.share > FitTuning::widest_peak))
      return;
    const std::optional<double> before = axes_.before(s);
    const std::optional<double> after = axes_.after(s);
    const double from = before.value_or(s.low);
    const double to = after.value_or(s.high);
    const double share = members / axes_.rows();
    const Index target = output_->target;
    peaks.push_back({Feature::ramp(s.axis, from - (to - from) / 2, to + (to - from) / 2), target,
                     missed_square, share});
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
