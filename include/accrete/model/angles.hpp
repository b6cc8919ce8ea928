#pragma once

// A periodic target is fitted and calibrated as two plain ones, its cosine and its sine. This is
// the way there and back.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/model/calibration.hpp"
#include "accrete/model/parts.hpp"

namespace accrete::detail {

/// Raw rows with a target for each channel.
class ChannelRows final : public RowSource {
 public:
  ChannelRows(Rows raw, std::vector<Angle> angles)
      : RowSource(raw->rows(), raw->inputs(), raw->outputs() + std::ssize(angles), raw->team()),
        raw_(std::move(raw)),
        angles_(std::move(angles)) {}

  Index scratch_rows() const override { return fields() + raw_->fields() + raw_->scratch_rows(); }

  using RowSource::read;
  void read(Selection selection, Panel<double> block, Panel<double> scratch) const override {
    const Panel<double> raw = take(scratch, raw_->fields(), selection.count);
    raw_->read(selection, raw, scratch);
    copy(raw.slice(0, raw_->outputs()), block);
    copy(raw.slice(raw_->outputs(), inputs() + 1), block.slice(outputs(), inputs() + 1));
    for (const auto& [m, sine, circle] : angles_) {
      for (Index p = 0; p < block.cols; ++p) {
        // An infinity stays one, to be refused.
        const double radians = raw(m, p) / circle.per_radian();
        block(m, p) = is_finite(radians) ? std::cos(radians) : radians;
        block(sine, p) = std::sin(radians);
      }
    }
  }

 private:
  Rows raw_;
  std::vector<Angle> angles_;
};

/// The lists that a summary has for its targets.
inline std::array<std::vector<double>*, 5> error_lists(FitSummary& summary) {
  return {&summary.error, &summary.linear_error, &summary.error_with_set_aside,
          &summary.error_at_levels, &summary.start_error};
}

/// The same model with a plain target for each channel. It claims no errors.
inline ModelParts as_channels(ModelParts parts) {
  std::vector<TargetColumn>& targets = parts.encoding.targets;
  for (const auto& [m, sine, circle] : parts.encoding.angles()) {
    const TargetColumn angle = targets[m];
    targets[m] = {"cos(" + angle.name + ')', angle.deviation / circle.per_radian()};
    targets.push_back({"sin(" + angle.name + ')', angle.deviation / circle.per_radian()});
  }
  for (std::vector<double>* errors : error_lists(parts.summary)) errors->clear();
  return parts;
}

/// Held-out rows in the user's units, a row each, with 90% intervals.
struct HeldOutTables {
  const TableOf<double>& actual;
  const TableOf<double>& predicted;
  const TableOf<double>& low;
  const TableOf<double>& high;

  /// One row of an angle.
  struct Direction {
    double actual = 0;  ///< beside the predicted one
    double predicted = 0;
    double half_width = 0;
    double chord = 0;  ///< between the two points
  };

  Direction direction(const Angle& angle, Index p) const {
    const auto& [m, sine, circle] = angle;
    const double c = predicted(p, m);
    const double s = predicted(p, sine);
    return {circle.beside(circle.value(actual(p, m), actual(p, sine)), circle.value(c, s)),
            circle.value(c, s),
            circle.half_width(c, s, high(p, m) - low(p, m), high(p, sine) - low(p, sine)),
            std::hypot(actual(p, m) - c, actual(p, sine) - s)};
  }
};

/// Widens an angle's interval to cover its held-out rows. Returns its RMSE there over that of the
/// predicted points, which turns any error of those into one of the angle.
inline double calibrate(Angle& angle, const HeldOutTables& held_out) {
  angle.circle.widening = 1;
  std::vector<double> scores;
  double errors = 0;
  double chords = 0;
  for (Index p = 0; p < held_out.actual.rows(); ++p) {
    const auto [actual, predicted, half_width, chord] = held_out.direction(angle, p);
    if (!is_finite(chord + half_width)) continue;
    scores.push_back(ratio(std::abs(actual - predicted), half_width));
    errors += (actual - predicted) * (actual - predicted);
    chords += chord * chord;
  }
  if (chords == 0) return angle.circle.per_radian();
  angle.circle.widening = conformal_quantiles(scores, std::vector(scores.size(), 1.0), {0.9})[0];
  return std::sqrt(errors / chords);
}

/// Turns a model of channels into one of these `targets`, some of them periodic.
inline ModelParts as_angles(ModelParts parts, const std::vector<TargetColumn>& targets,
                            const HeldOutTables& held_out) {
  const std::vector<TargetColumn> channels = std::exchange(parts.encoding.targets, targets);
  for (std::size_t m = 0; m < targets.size(); ++m) {
    if (!targets[m].is_periodic()) parts.encoding.targets[m] = channels[m];
  }
  FitSummary& summary = parts.summary;
  for (Angle angle : parts.encoding.angles()) {
    const Index m = angle.target;
    const double per_chord = calibrate(angle, held_out);
    parts.encoding.targets[m].circle = angle.circle;
    parts.encoding.targets[m].deviation =
        angle.circle.per_radian() *
        std::hypot(channels[m].deviation, channels[angle.sine].deviation);
    for (std::vector<double>* errors : error_lists(summary)) {
      if (!errors->empty())
        (*errors)[m] = per_chord * std::hypot((*errors)[m], (*errors)[angle.sine]);
    }
    for (SetAside& cell : summary.set_aside)
      cell.target = cell.target == angle.sine ? m : cell.target;
  }
  for (std::vector<double>* errors : error_lists(summary))
    errors->resize(std::min(errors->size(), targets.size()));
  std::vector<SetAside>& cells = summary.set_aside;
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return parts;
}

}  // namespace accrete::detail
