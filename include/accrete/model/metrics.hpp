#pragma once

// How predictions compare with the truth.

#include <cmath>
#include <vector>

#include "accrete/model/model.hpp"

namespace accrete {

/// Over the cells that have both a prediction and the truth.
struct Metrics {
  struct Target {
    double rmse = 0;
    double mae = 0;
    /// 1 − MSE/variance; NaN if the truth is constant.
    double r2 = 0;
    /// The share of rows inside their interval; NaN without intervals.
    double coverage = 0;
  };

  Index rows = 0;
  /// The rows whose status is not ok.
  Index flagged = 0;
  /// Regression.
  std::vector<Target> targets = {};
  /// Classes. A label that the model does not know counts as an error, and in nothing else.
  double error_rate = 0;
  double log_loss = 0;
  /// Counts, with a row for each true class and a column for each predicted one.
  TableOf<double> confusion = {};
};

/// What `cross_validate` returns.
template <Real Scalar>
struct CrossValidation {
  Metrics metrics;
  /// Each row as predicted by a model that did not see it; NaN for rows that were never held out.
  Assessment<Scalar> predictions;
};

namespace detail {

template <Real Scalar>
Metrics::Target score_target(const Assessment<Scalar>& predicted, Panel<const Scalar> truth,
                             std::vector<Index> rows, Index m, const TargetColumn& column) {
  std::erase_if(rows, [&](Index p) { return !is_finite(truth(p, m)); });
  if (rows.empty()) return {missing, missing, missing, missing};
  const auto count = static_cast<double>(rows.size());
  const Circle& circle = column.circle;
  const double origin = truth(rows.front(), m);
  const auto offset = [&](Index p) { return circle.beside(truth(p, m), origin) - origin; };
  double mean = 0;
  for (const Index p : rows) mean += offset(p) / count;
  Metrics::Target result;
  double squares = 0;
  double variance = 0;
  for (const Index p : rows) {
    const double actual = circle.beside(truth(p, m), predicted.value(p, m));
    const double residual = actual - predicted.value(p, m);
    squares += residual * residual / count;
    variance += std::pow(offset(p) - mean, 2) / count;
    result.mae += std::abs(residual) / count;
    if (predicted.low.cols() == 0) continue;
    result.coverage += actual >= predicted.low(p, m) && actual <= predicted.high(p, m);
  }
  result.coverage = predicted.low.cols() > 0 ? result.coverage / count : missing;
  result.rmse = std::sqrt(squares);
  result.r2 = variance > 0 ? 1 - squares / variance : missing;
  return result;
}

}  // namespace detail

template <Real Scalar>
Metrics score(const Encoding& encoding, const Assessment<Scalar>& predicted,
              const std::type_identity_t<TableRef<Scalar>>& targets) {
  const Panel<const Scalar> truth = targets.view();
  detail::require(truth.rows == predicted.value.rows() && truth.cols == predicted.value.cols(),
                  "the targets must be ", predicted.value.rows(), "x", predicted.value.cols(),
                  ", not ", truth.rows, "x", truth.cols);
  Metrics metrics;
  std::vector<Index> rows;
  for (Index p = 0; p < truth.rows; ++p) {
    bool has_target = false;
    for (Index m = 0; m < truth.cols; ++m) has_target |= is_finite(truth(p, m));
    if (!has_target || is_nan(predicted.value(p, 0))) continue;
    rows.push_back(p);
    metrics.flagged += !predicted.status[p].ok();
  }
  metrics.rows = std::ssize(rows);
  detail::require(metrics.rows > 0, "no row has both a target and a prediction");
  if (!encoding.classifies()) {
    for (Index m = 0; m < truth.cols; ++m)
      metrics.targets.push_back(
          detail::score_target(predicted, truth, rows, m, encoding.targets[m]));
    return metrics;
  }
  metrics.confusion.resize(encoding.outputs(), encoding.outputs());
  std::fill_n(metrics.confusion.data(), metrics.confusion.size(), 0.0);
  double known = 0;
  for (const Index p : rows) {
    metrics.error_rate += truth(p, 0) != predicted.value(p, 0);
    const Index label = encoding.class_of(truth(p, 0));
    if (label < 0) continue;
    ++known;
    ++metrics.confusion(label, encoding.class_of(predicted.value(p, 0)));
    metrics.log_loss -= std::log(std::max<double>(predicted.probabilities(p, label), 1e-15));
  }
  metrics.error_rate /= static_cast<double>(metrics.rows);
  metrics.log_loss = detail::ratio(metrics.log_loss, known);
  return metrics;
}

/// `level` is that of the intervals whose coverage is measured.
template <Real Scalar>
Metrics score(const Model<Scalar>& model, const std::type_identity_t<TableRef<Scalar>>& inputs,
              const std::type_identity_t<TableRef<Scalar>>& targets, double level = 0.9) {
  return score(model.encoding(), model.assess(inputs, level), targets);
}

}  // namespace accrete
