#pragma once

// Plots as inline SVG. A `style` is a list of classes from the page's style sheet.

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "accrete/io/report/html.hpp"
#include "accrete/io/report/svg_axis.hpp"

namespace accrete::detail {

struct Dot {
  double x = 0;
  double y = 0;
};
using Dots = std::vector<Dot>;

inline constexpr double plot_width = 340;

inline std::string pixels(double value) { return rounded(std::round(10 * value) / 10, 6); }

inline Html svg(double height, const Html& content) {
  return tag(concat("svg role='img' viewBox='0 0 ", plot_width, ' ', height, "'"), content);
}

inline Html svg_text(Dot at, std::string_view style, const Html& text) {
  return tag(concat("text class='", style, "' x='", pixels(at.x), "' y='", pixels(at.y), "'"),
             text);
}

inline Html svg_path(std::string_view style, const std::string& steps, const Html& content = {}) {
  return steps.empty() ? Html() : tag(concat("path class='", style, "' d='", steps, "'"), content);
}

/// Two axes, and marks in their units. Later marks lie on top.
class Plot {
 public:
  Plot(Axis x, Axis y, double height = 270)
      : x_(std::move(x)), y_(std::move(y)), height_(height), bottom_(height - 38) {
    for (const Axis::Tick& tick : y_.ticks()) {
      left_ = (std::max)(left_, 26 + 6.2 * static_cast<double>(tick.label.size()));
    }
    draw_axes();
  }

  /// `hint` shows when the pointer rests on one.
  void dots(const Dots& dots, std::string_view style, const std::string& hint = {}) {
    std::string steps;
    for (const Dot dot : dots) steps += step('M', dot) + "h0";
    marks_ += svg_path(concat("dots ", style), steps, hint.empty() ? Html() : tag("title", hint));
  }

  /// An unbroken line through each list of dots.
  void lines(const std::vector<Dots>& lines, std::string_view style) {
    std::string steps;
    for (const Dots& line : lines) {
      for (const Dot& dot : line) steps += step(&dot == line.data() ? 'M' : 'L', dot);
    }
    marks_ += svg_path(style, steps);
  }

  void band(Dots lower, const Dots& upper) {
    lower.insert(lower.end(), upper.rbegin(), upper.rend());
    lines({lower}, "band");
  }

  Html draw() const { return svg(height_, marks_); }

 private:
  static constexpr double top = 6;
  static constexpr double right = plot_width - 14;

  double column(double x) const { return left_ + (right - left_) * x_.share(x); }
  double row(double y) const { return bottom_ - (bottom_ - top) * y_.share(y); }
  std::string step(char verb, Dot dot) const {
    return verb + pixels(column(dot.x)) + ' ' + pixels(row(dot.y));
  }

  void draw_axes() {
    std::vector<Dots> grid;
    for (const auto& [x, label] : x_.ticks()) {
      grid.push_back({{x, -huge}, {x, huge}});
      marks_ += svg_text({column(x), bottom_ + 15}, "middle", label);
    }
    for (const auto& [y, label] : y_.ticks()) {
      grid.push_back({{-huge, y}, {huge, y}});
      marks_ += svg_text({left_ - 5, row(y) + 4}, "end", label);
    }
    lines(grid, "grid");
    lines({{{-huge, huge}, {-huge, -huge}, {huge, -huge}}}, "frame");
    marks_ += svg_text({(left_ + right) / 2, height_ - 6}, "middle", shortened(x_.title(), 40));
    marks_ += tag("g transform='rotate(-90)'",
                  svg_text({-(top + bottom_) / 2, 11}, "middle", shortened(y_.title(), 24)));
  }

  Axis x_;
  Axis y_;
  double height_;
  double bottom_;
  double left_ = 0;
  Html marks_;
};

struct Bar {
  std::string label{};
  double value = 0;
  std::string shown{};  ///< the value, in words
  std::string_view style = "c0";
};

/// Horizontal bars from 0, each below its label, so that long names have room.
inline Html bar_chart(const std::vector<Bar>& bars, double pitch = 30) {
  double longest = 0, y = 0;
  for (const Bar& bar : bars) longest = (std::max)(longest, bar.value);
  Html marks;
  for (const Bar& bar : bars) {
    const double length = longest > 0 ? plot_width * bar.value / longest : 0;
    marks += svg_text({0, y + 13}, "strong", shortened(bar.label, 40));
    marks += svg_text({plot_width, y + 13}, "strong end", bar.shown);
    marks += tag(concat("rect class='", bar.style, "' rx='2' y='", y + 17, "' height='", pitch - 21,
                        "' width='", pixels((std::max)(1.0, length)), "'"));
    y += pitch;
  }
  return svg(y, marks);
}

}  // namespace accrete::detail
