#pragma once

// The report's account of the inputs: which matter, and how.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/io/report/classes.hpp"
#include "accrete/model/model.hpp"

namespace accrete::detail {

/// The model's answers as one input crosses its range, with the others at their typical values.
struct Response {
  std::string input;
  Index place;
  std::vector<std::string> levels;  ///< of a category: the commonest few
  std::vector<double> places;       ///< on the plot's axis
  Assessment<double> answers;

  Response(const Model<double>& model, Index i) : place(i) {
    constexpr Index steps = 40, most_levels = 6;
    const std::vector<InputColumn>& inputs = model.encoding().inputs;
    const InputColumn& column = inputs.data()[i];
    input = column.name;
    std::vector<double> values;
    const std::vector<Index> common = largest(column.shares, most_levels);
    for (const Index level : common) {
      places.push_back(static_cast<double>(values.size()));
      values.push_back(static_cast<double>(level));
      levels.push_back(shortened(column.levels.data()[level], 36 / common.size()));
    }
    for (Index k = 0; k <= steps && !column.is_category(); ++k) {
      values.push_back(std::lerp(column.low, column.high, static_cast<double>(k) / steps));
      places.push_back(values.back());
    }
    TableOf<double> x(std::ssize(values), model.inputs());
    for (Index p = 0; p < x.rows(); ++p) {
      for (Index c = 0; c < x.cols(); ++c)
        x(p, c) = c == i ? values.data()[p] : inputs.data()[c].typical;
    }
    answers = model.assess(x);
    for (const Angle& angle : model.encoding().angles()) unwind(angle);
  }

  /// Keeps a periodic target from jumping at the end of its period.
  void unwind(const Angle& angle) {
    const Index m = angle.target;
    for (Index p = 1; p < answers.value.rows(); ++p) {
      const double turns =
          angle.circle.beside(answers.value(p, m), answers.value(p - 1, m)) - answers.value(p, m);
      for (TableOf<double>* table : {&answers.value, &answers.low, &answers.high})
        (*table)(p, m) += turns;
    }
  }

  Dots curve(const TableOf<double>& table, Index output) const {
    Dots dots;
    for (Index p = 0; p < table.rows(); ++p) dots.push_back({places.data()[p], table(p, output)});
    return dots;
  }

  Plot blank_plot(Axis y) const {
    return {levels.empty() ? Axis::linear(input, {places.front(), places.back()})
                           : Axis::labelled(input, levels),
            std::move(y), 210};
  }

  /// Dashed where the model does not trust its answer.
  void draw(Plot& plot, const Dots& dots, const std::string& colour) const {
    if (!levels.empty()) return plot.dots(dots, colour);
    const auto is_trusted = [&](std::size_t p) {
      return answers.status[p].ok() && answers.status[p + 1].ok();
    };
    std::vector<Dots> runs[2];
    for (std::size_t p = 0; p + 1 < dots.size(); ++p) {
      std::vector<Dots>& own = runs[is_trusted(p)];
      if (p == 0 || is_trusted(p) != is_trusted(p - 1)) own.push_back({dots[p]});
      own.back().push_back(dots[p + 1]);
    }
    plot.lines(runs[0], "line dashed " + colour);
    plot.lines(runs[1], "line " + colour);
  }
};

/// One scale for all of a target's curves, so that their slopes can be compared. It has some room
/// for the bands, but does not let wide ones flatten the curves.
inline Extent response_extent(const std::vector<Response>& responses, Index m) {
  Extent curves;
  for (const Response& response : responses) {
    for (const double value : response.answers.value.col(m)) curves.add(value);
  }
  const double room = (curves.high - curves.low) / 4;
  Extent extent = curves;
  for (const Response& response : responses) {
    for (Index p = 0; p < response.answers.low.rows() && response.answers.low.cols() > 0; ++p) {
      extent.add((std::max)(response.answers.low(p, m), curves.low - room));
      extent.add((std::min)(response.answers.high(p, m), curves.high + room));
    }
  }
  return extent;
}

inline Html response_plots(const std::vector<Response>& responses, const Encoding& encoding,
                           Index m) {
  const TargetColumn& target = encoding.targets[m];
  const std::string& name = target.name;
  const Extent extent = response_extent(responses, m);
  Html figures;
  for (const Response& response : responses) {
    Plot plot = response.blank_plot(Axis::linear(name, extent));
    if (response.answers.low.cols() > 0) {
      const Dots low = response.curve(response.answers.low, m);
      const Dots high = response.curve(response.answers.high, m);
      if (response.levels.empty()) plot.band(low, high);
      for (std::size_t k = 0; k < response.levels.size(); ++k)
        plot.lines({{low[k], high[k]}}, "line c0");
    }
    response.draw(plot, response.curve(response.answers.value, m), "c0");
    const int trend = target.trend(response.place);
    const char* declared = trend > 0                                    ? " (declared rising)"
                           : trend < 0                                  ? " (declared falling)"
                           : encoding.inputs[response.place].period > 0 ? " (declared periodic)"
                                                                        : "";
    figures += figure("response", shortened(response.input, 80) + declared, plot.draw());
  }
  return tag("h3", "Response of " + shortened(name, 80)) + tag("div class='plots'", figures);
}

inline Html class_curves(const std::vector<Response>& responses, const Encoding& encoding,
                         const FitTrace& trace) {
  constexpr Index colours = 10;
  const std::vector<Index> classes = common_classes(encoding, trace, colours);
  Html legend, figures;
  for (std::size_t k = 0; k < classes.size(); ++k) {
    const std::string& name = encoding.classes.data()[classes[k]].name;
    legend += tag("span", tag(concat("i class='c", k, "'")) + shortened(name, 40));
  }
  for (const Response& response : responses) {
    Plot plot = response.blank_plot(Axis::linear("probability", {0, 1}));
    for (std::size_t k = 0; k < classes.size(); ++k) {
      response.draw(plot, response.curve(response.answers.probabilities, classes[k]),
                    concat('c', k));
    }
    figures += figure("response", shortened(response.input, 80), plot.draw());
  }
  return tag("h3", "Probability of each class") + tag("p class='legend'", legend) +
         tag("div class='plots'", figures) +
         remark_on_limit(colours, encoding.outputs(), "classes, the commonest");
}

inline Html response_curves(const Model<double>& model, const FitTrace& trace) {
  const Encoding& encoding = model.encoding();
  const Index targets = (std::min)(model.targets(), report_limits::plotted_targets);
  std::vector<Response> responses;
  for (const Index i : largest(model.parts().summary.relevance, report_limits::curves / targets)) {
    responses.emplace_back(model, i);
  }
  Html html = remark(concat(
      "Each curve moves one input and holds the others at their typical values. It is dashed "
      "where the data held nothing like that combination.",
      encoding.classifies() ? "" : " The band is the 90% interval."));
  if (encoding.classifies()) html += class_curves(responses, encoding, trace);
  for (Index m = 0; m < targets && !encoding.classifies(); ++m) {
    html += response_plots(responses, encoding, m);
  }
  return html + remark_on_limit(std::ssize(responses), model.inputs(), "inputs, the most relevant");
}

/// The most relevant inputs, and the values for which the model can be trusted.
inline Html input_overview(const ModelParts& parts) {
  const std::vector<double>& relevance = parts.summary.relevance;
  std::vector<Bar> bars;
  std::vector<std::vector<std::string>> rows{{"Input", "Typical", "Trusted values"}};
  for (const Index i : largest(relevance, report_limits::bars)) {
    const InputColumn& column = parts.encoding.inputs.data()[i];
    bars.push_back({column.name, relevance.data()[i], percent(relevance.data()[i])});
    const auto typical_level = [&] {
      return column.levels.at(static_cast<std::size_t>(column.typical));
    };
    rows.push_back(
        {shortened(column.name, 80),
         column.is_category() ? shortened(typical_level(), 24) : rounded(column.typical, 4),
         column.is_category() ? counted(column.levels.size(), "label")
                              : rounded(column.low, 4) + " to " + rounded(column.high, 4)});
  }
  return tag("div class='plots'",
             figure("relevance", "Share of the model's sensitivity", bar_chart(bars)) +
                 figure("ranges", "Beyond these ranges a prediction is flagged",
                        html_table(rows))) +
         remark_on_limit(report_limits::bars, std::ssize(relevance), "inputs, the most relevant");
}

}  // namespace accrete::detail
