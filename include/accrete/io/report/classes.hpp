#pragma once

// The report's account of a classifier on held-out rows.

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/io/report/errors.hpp"
#include "accrete/model/summary.hpp"

namespace accrete::detail {

/// The number of held-out rows in each class.
inline std::vector<double> class_sizes(const Encoding& encoding, const FitTrace& trace) {
  std::vector<double> sizes(encoding.classes.size());
  for (const double label : trace.actual.reshaped()) ++sizes.data()[encoding.class_of(label)];
  return sizes;
}

/// The `most` commonest classes, in their own order.
inline std::vector<Index> common_classes(const Encoding& encoding, const FitTrace& trace,
                                         Index most) {
  std::vector<Index> classes = largest(class_sizes(encoding, trace), most);
  std::sort(classes.begin(), classes.end());
  return classes;
}

inline Html confusion_matrix(const Encoding& encoding, const FitTrace& trace) {
  Matrix counts = zeros(encoding.outputs(), encoding.outputs());
  for (Index p = 0; p < trace.actual.rows(); ++p) {
    ++counts(encoding.class_of(trace.actual(p, 0)), encoding.class_of(trace.predicted(p, 0)));
  }
  const std::vector<double> sizes = class_sizes(encoding, trace);
  const std::vector<Index> shown = common_classes(encoding, trace, report_limits::classes);
  const auto name = [&](Index k) {
    return tag("th", shortened(encoding.classes.data()[k].name, 24));
  };
  Html heading = tag("th"), rows;
  for (const Index actual : shown) {
    heading += name(actual);
    const double size = sizes.data()[actual];
    Html cells = name(actual);
    for (const Index predicted : shown) {
      const double count = counts(actual, predicted);
      // By the root, so that a few mistakes show.
      const std::string tint = concat("rgb(", actual == predicted ? "37 99 235" : "234 88 12",
                                      " / ", percent(0.45 * std::sqrt(ratio(count, size))), ')');
      cells += tag("td style='background:" + tint + "'", count > 0 ? rounded(count) : "·");
    }
    rows +=
        tag("tr", cells + tag("td", percent(size > 0 ? counts(actual, actual) / size : missing)));
  }
  const Html table = tag("table class='matrix'", tag("tr", heading + tag("th", "Right")) + rows);
  return tag("div class='scroll'", table) +
         remark_on_limit(std::ssize(shown), encoding.outputs(), "classes, the commonest");
}

inline Html class_errors(const ModelParts& parts, const FitTrace& trace) {
  const std::vector<double> sizes = class_sizes(parts.encoding, trace);
  const double error = parts.summary.error[0];
  const auto [rival, errors] = other_errors(parts.summary).back();
  const double constant =
      1 - *std::max_element(sizes.begin(), sizes.end()) / static_cast<double>(trace.actual.rows());
  const Html baselines =
      bar_chart({{"this model", error, percent(error)},
                 {rival, errors->front(), percent(errors->front()), "plain"},
                 {"always the commonest class", constant, percent(constant), "plain"}},
                44);
  return tag("div class='plots'",
             figure("baseline", "Error rate against simpler models", baselines) +
                 figure("confusion", "Confusion: actual down the side, predicted along the top",
                        confusion_matrix(parts.encoding, trace)));
}

}  // namespace accrete::detail
