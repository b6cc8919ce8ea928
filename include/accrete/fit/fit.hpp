#pragma once

#include <utility>
#include <vector>

#include "accrete/model/committee_builder.hpp"
#include "accrete/model/model.hpp"

namespace accrete {
namespace detail {

/// For each target the RMSE in its own units; for classes the error rate.
ACCRETE_LAZY std::vector<double> held_out_errors(const Candidate& candidate) {
  const HeldOut& held_out = candidate.held_out;
  if (candidate.encoding->classifies()) {
    return {
        held_out.mean([&](Index p) { return held_out.chosen_class(p) != held_out.true_class(p); })};
  }
  std::vector<double> errors;
  for (const TargetColumn& target : candidate.encoding->targets) {
    const Index m = std::ssize(errors);
    errors.push_back(target.scale * std::sqrt(held_out.mean([&](Index p) {
                       return std::pow(held_out.at(m, p).residual, 2);
                     })));
  }
  return errors;
}

ACCRETE_LAZY void record_held_out(FitTrace& trace, const ModelParts& parts,
                                  const HeldOut& held_out) {
  const Encoding& encoding = parts.encoding;
  trace.actual.resize(held_out.rows(), std::ssize(encoding.targets));
  trace.predicted.resize(held_out.rows(), trace.actual.cols());
  trace.low.resize(held_out.rows(), std::ssize(parts.intervals));
  trace.high.resize(held_out.rows(), trace.low.cols());
  for (Index p = 0; p < held_out.rows() && encoding.classifies(); ++p) {
    trace.actual(p, 0) = encoding.classes.data()[held_out.true_class(p)].value;
    trace.predicted(p, 0) = encoding.classes.data()[held_out.chosen_class(p)].value;
  }
  for (Index m = 0; m < trace.low.cols(); ++m) {
    const TargetColumn& target = encoding.targets.data()[m];
    const IntervalRule& rule = parts.intervals.data()[m];
    for (Index p = 0; p < held_out.rows(); ++p) {
      const auto& [at, residual] = held_out.at(m, p);
      const double half_width = target.scale * rule.multiplier(0.9) * rule.deviation(at);
      const double value = trace.predicted(p, m) = target.centre + target.scale * at.value;
      trace.actual(p, m) = value + target.scale * residual;
      trace.low(p, m) = value - half_width;
      trace.high(p, m) = value + half_width;
    }
  }
}

/// The simplest of the mean, the linear model and the networks that is not clearly beaten.
ACCRETE_LAZY const Candidate& choose(const Baselines& baselines, const CommitteeBuilder& committee,
                                     bool in_time) {
  const bool classes = baselines.linear.encoding->classifies();
  const bool linear =
      Gain(baselines.linear.held_out, baselines.constant.held_out, classes).exceeds(2);
  const Candidate& simple = linear ? baselines.linear : baselines.constant;
  if (committee.empty()) return simple;
  Gain gain(committee.candidate.held_out, simple.held_out, classes);
  // One block in time is a single sample of the drift, which a linear model bears better.
  if (in_time) gain.mean -= 0.25 * gain.baseline;
  return gain.exceeds(!linear ? 2 : classes ? 1 : 0) ? committee.candidate : simple;
}

ACCRETE_LAZY ModelParts fit_parts(const Rows& raw, const FitOptions& options) {
  Supervisor supervisor(options, raw->team());
  FitData data(raw, options);
  const Index linear_size =
      (data.encodings().plain.features() + 1) * data.encodings().plain.outputs();
  require(options.max_weights >= linear_size, "max_weights is ", options.max_weights,
          ", but even a linear model has ", linear_size);
  if (options.trace != nullptr) *options.trace = {};
  const Plan plan(data, options);
  supervisor.plan(plan.work);

  CommitteeBuilder committee(data, plan, options, supervisor);
  const Baselines baselines(data, committee.empty() ? plan.folds : committee.folds, supervisor);
  const Candidate& chosen = options.start != nullptr
                                ? committee.candidate
                                : choose(baselines, committee, data.folds().in_time());
  const bool networks = &chosen == &committee.candidate;
  ModelParts parts = networks ? committee.refine() : baselines.model(chosen);

  calibrate(parts, chosen.held_out);
  if (options.trace != nullptr) record_held_out(*options.trace, parts, chosen.held_out);
  for (Index m = 0; m < std::ssize(parts.intervals) && networks; ++m) {
    parts.intervals.data()[m].widen(committee.error_ratio(m));
  }
  const Folds& folds = data.folds();
  parts.summary = {.rows = data.rows(),
                   .rows_left_out = data.rows_left_out(),
                   .choice = networks ? committee.describe() : chosen.description,
                   .validation = folds.in_time()   ? "as the latest in time"
                                 : folds.grouped() ? "in whole groups"
                                                   : "at random",
                   .held_out_rows = chosen.held_out.rows(),
                   .error = held_out_errors(chosen),
                   .linear_error = held_out_errors(baselines.linear),
                   .stopped_early = supervisor.stopped()};
  if (data.wild_rows() > 0)
    parts.summary.choice +=
        concat("; left out for a target far from all others: ", data.wild_rows(), " of the rows");
  if (options.start != nullptr) claim_no_more_than(*options.start, parts, chosen.held_out);
  study_inputs(parts, data.sample(parts.encoding, 6144), data.encodings().plain,
               data.sample(data.encodings().plain, 2048));
  return parts;
}

}  // namespace detail

/// `fit` for columns that lie anywhere in memory, which it does not copy. With a team, they are
/// this process's share of the rows, and every process gets the same model.
template <Real Scalar>
Model<Scalar> fit_columns(typename StoredRows<Scalar>::Columns columns,
                          const FitOptions& options = {}, Team team = {}) {
  const std::vector<Scalar> weights(options.weights.values.begin(), options.weights.values.end());
  team.together([&] { detail::require_none_or(columns.rows, weights.size(), "weights"); });
  if (!weights.empty()) columns.weights = {weights.data()};
  return Model<Scalar>(detail::fit_parts(
      make_rows<StoredRows<Scalar>>(std::move(columns), std::move(team)), options));
}

/// Fits a model to inputs and targets, a pattern per row. Scaling, size, regularisation and trainer
/// all come from the data. NaN marks a missing value.
template <class X,
          class Scalar = std::conditional_t<std::same_as<typename X::Scalar, float>, float, double>>
Model<Scalar> fit(const Eigen::DenseBase<X>& inputs,
                  const std::type_identity_t<TableRef<Scalar>>& targets,
                  const FitOptions& options = {}, Team team = {}) {
  const TableRef<Scalar> x(inputs);
  typename StoredRows<Scalar>::Columns columns;
  team.together([&] { columns = detail::borrow<Scalar>(x, targets, VectorOf<Scalar>{}); });
  return fit_columns<Scalar>(std::move(columns), options, std::move(team));
}

}  // namespace accrete
