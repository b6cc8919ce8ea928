#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "accrete/fit/prepare/options.hpp"
#include "accrete/io/report/svg_plot.hpp"

// The report's account of a regression on held-out rows.

namespace accrete::detail {

/// So that a report stays small and legible, whatever the data.
namespace report_limits {
inline constexpr Index points = 500;
inline constexpr Index plotted_targets = 8;
inline constexpr Index table_rows = 60;
inline constexpr Index classes = 20;
inline constexpr Index bars = 20;
inline constexpr Index curves = 60;
}  // namespace report_limits

/// Says what a limit has cut off, if anything.
inline Html remark_on_limit(Index shown, Index all, const std::string& what) {
  return shown < all ? remark(concat("Shown: ", shown, " of ", all, ' ', what, '.')) : Html();
}

/// One target's held-out rows.
struct HeldOutTarget {
  double deviation = 0;
  double coverage = 0;
  double half_width = 0;  ///< the intervals' mean

  HeldOutTarget(const FitTrace& trace, Index m) {
    const auto rows = static_cast<double>(trace.actual.rows());
    double mean = 0;
    for (const double actual : trace.actual.col(m)) mean += actual / rows;
    for (Index p = 0; p < trace.actual.rows(); ++p) {
      const double actual = trace.actual(p, m);
      deviation += (actual - mean) * (actual - mean) / rows;
      coverage += (actual >= trace.low(p, m) && actual <= trace.high(p, m)) / rows;
      half_width += (trace.high(p, m) - trace.low(p, m)) / 2 / rows;
    }
    deviation = std::sqrt(deviation);
  }
};

inline Html error_table(const ModelParts& parts, const FitTrace& trace) {
  std::vector<std::vector<std::string>> rows{
      {"Target", "RMSE", "Linear model", "R²", "90% interval", "Rows inside"}};
  const Index shown = (std::min)(trace.actual.cols(), report_limits::table_rows);
  for (Index m = 0; m < shown; ++m) {
    const HeldOutTarget target(trace, m);
    const double error = parts.summary.error.data()[m];
    const double r2 = target.deviation > 0 ? 1 - std::pow(error / target.deviation, 2) : missing;
    rows.push_back({shortened(parts.encoding.targets.data()[m].name, 80), rounded(error),
                    rounded(parts.summary.linear_error.data()[m]), rounded(r2, r2 > 0.99 ? 5 : 3),
                    "± " + rounded(target.half_width), percent(target.coverage)});
  }
  return html_table(rows) + remark_on_limit(shown, trace.actual.cols(), "targets");
}

/// Each row's prediction against its true value or, for `residuals`, its error against the
/// prediction. The interval is a vertical line in both.
inline Html held_out_plot(const FitTrace& trace, Index m, bool residuals) {
  Extent across, up;
  Dots inside, outside;
  std::vector<Dots> intervals;
  const Index rows = trace.actual.rows(), shown = (std::min)(rows, report_limits::points);
  for (Index k = 0; k < shown; ++k) {
    const Index p = k * rows / shown;
    const double actual = trace.actual(p, m), predicted = trace.predicted(p, m);
    const double low = trace.low(p, m), high = trace.high(p, m);
    const Dot dot = residuals ? Dot{predicted, actual - predicted} : Dot{actual, predicted};
    const double origin = residuals ? predicted : 0;
    (actual >= low && actual <= high ? inside : outside).push_back(dot);
    intervals.push_back({{dot.x, low - origin}, {dot.x, high - origin}});
    across.add(dot.x);
    up.add(dot.y);
    up.add(residuals ? -dot.y : dot.x);
  }
  Plot plot(Axis::linear(residuals ? "predicted" : "actual", residuals ? across : up),
            Axis::linear(residuals ? "actual − predicted" : "predicted", up));
  plot.lines(intervals, "interval");
  plot.lines({residuals ? Dots{{-huge, 0}, {huge, 0}} : Dots{{-huge, -huge}, {huge, huge}}},
             "ideal");
  plot.dots(inside, "cloud c0");
  plot.dots(outside, "cloud c1");
  return plot.draw();
}

inline Html target_figures(const ModelParts& parts, const FitTrace& trace, Index m) {
  const double error = parts.summary.error.data()[m];
  const double linear = parts.summary.linear_error.data()[m];
  const double constant = HeldOutTarget(trace, m).deviation;
  const Html baselines =
      bar_chart({{"This model", error, rounded(error)},
                 {"A linear model", linear, rounded(linear), "plain"},
                 {"The mean of these rows", constant, rounded(constant), "plain"}},
                44);
  return tag("h3", shortened(parts.encoding.targets.data()[m].name, 80)) +
         tag("div class='plots'",
             figure("predicted", "Predicted against actual", held_out_plot(trace, m, false)) +
                 figure("residuals", "Residuals", held_out_plot(trace, m, true)) +
                 figure("baseline", "RMSE against simpler models", baselines));
}

inline Html regression_errors(const ModelParts& parts, const FitTrace& trace) {
  Html html = error_table(parts, trace);
  html += remark(
      "The intervals were calibrated on these rows. Below, each is a grey line, and a row "
      "outside its interval is orange.");
  const Index shown = (std::min)(trace.actual.cols(), report_limits::plotted_targets);
  for (Index m = 0; m < shown; ++m) html += target_figures(parts, trace, m);
  return html + remark_on_limit(report_limits::points, trace.actual.rows(), "held-out rows") +
         remark_on_limit(shown, trace.actual.cols(), "targets");
}

}  // namespace accrete::detail
