#pragma once

#include <cmath>
#include <string>

#include "accrete/core/indices.hpp"
#include "accrete/model/parts.hpp"

namespace accrete::detail {

/// To three significant digits, which is all that an estimate deserves.
inline double three_digits(double value) {
  if (!is_finite(value) || std::abs(value) < 1e-300) return value;
  const double unit = std::pow(10, std::floor(std::log10(std::abs(value))) - 2);
  return std::round(value / unit) * unit;
}

ACCRETE_LAZY std::string summarise(const ModelParts& parts) {
  const FitSummary& fit = parts.summary;
  const Encoding& encoding = parts.encoding;
  std::string text = concat("Model: ", fit.choice, "\nRows: ", fit.rows);
  if (fit.rows_left_out > 0)
    text += concat(" (", fit.rows_left_out,
                   " more left out for want of a target, any input or weight)");
  if (fit.stopped_early) text += "\nFitting was stopped early; this is the best model up to then.";

  if (!fit.error.empty())
    text +=
        concat("\nEstimated ", encoding.classifies() ? "error rate" : "RMSE", " on new data, from ",
               fit.held_out_rows, " rows held out ", fit.validation, ":");
  for (std::size_t m = 0; m < fit.error.size(); ++m) {
    text += concat("\n  ", encoding.targets[m].name, ": ", three_digits(fit.error[m]),
                   " (linear model: ", three_digits(fit.linear_error[m]), ")");
  }

  text += "\nRelevance of the inputs:";
  const auto name = [&](Index i) { return encoding.inputs.data()[i].name; };
  for (const Index i : largest(fit.relevance, std::ssize(fit.relevance))) {
    text += concat("\n  ", name(i), ": ", std::round(1000 * fit.relevance.data()[i]) / 10, "%");
  }

  if (!fit.dependent_inputs.empty()) {
    text +=
        "\nThese inputs depend on each other, so their separate derivatives and relevances mean "
        "nothing:";
    for (const Index i : fit.dependent_inputs)
      text += concat(i == fit.dependent_inputs.front() ? "\n  " : ", ", name(i));
  }
  return text + '\n';
}

}  // namespace accrete::detail
