#pragma once

#include <functional>
#include <string>
#include <vector>

#include "accrete/model/encoding.hpp"
#include "accrete/model/intervals.hpp"
#include "accrete/net/architecture.hpp"

namespace accrete {

/// Where the training data lie: a few ellipsoids in some of the numeric features u. With
/// d_k = ‖rows k·D to (k + 1)·D of shapes, times [u; 1]‖² for each of the K ellipsoids,
///
///     distance = √(−2·log(Σ_k exp(−d_k/2)/K) / threshold),
///
/// a smooth minimum, and a point is far from the data above 1.
struct Domain {
  std::vector<Index> features = {};  ///< the D that make up u; if none, the distance is 0
  Matrix shapes = {};
  double threshold = 1;

  Index ellipsoids() const { return features.empty() ? 0 : shapes.rows() / std::ssize(features); }
};

/// What `fit` found out. Errors are on held-out rows: for each target the RMSE in its own units,
/// and for classes the error rate.
struct FitSummary {
  Index rows = 0;
  Index rows_left_out = 0;      ///< for want of a target, any input or weight
  std::string choice = {};      ///< of networks and training, in words
  std::string validation = {};  ///< how rows were held out, in words
  Index held_out_rows = 0;
  std::vector<double> error = {};
  std::vector<double> linear_error = {};
  /// For each input, its share of the outputs' sensitivity.
  std::vector<double> relevance = {};
  /// Inputs that the others all but determine.
  std::vector<Index> dependent_inputs = {};
  bool stopped_early = false;
};

/// A model as plain data: what files store and exports translate.
struct ModelParts {
  Encoding encoding = {};
  /// From features to outputs. The model's output is their mean.
  std::vector<Network> members = {};
  /// Regression: leverage = ‖laplace·a‖² for the first member's output basis a. Lower triangular.
  Matrix laplace = {};
  /// Regression: one for each target, or none if the model has never been calibrated.
  std::vector<IntervalRule> intervals = {};
  /// Classes: probabilities = softmax(outputs/temperature).
  double temperature = 1;
  Domain domain = {};
  FitSummary summary = {};
};

namespace detail {

using accrete::all_finite;

inline bool all_finite(const std::vector<double>& values) {
  return all_finite(values.data(), std::ssize(values));
}

inline bool all_finite(std::initializer_list<double> values) {
  return all_finite(values.begin(), static_cast<Index>(values.size()));
}

ACCRETE_LAZY void check(const Encoding& encoding) {
  require(!encoding.inputs.empty() && !encoding.targets.empty(),
          "a model needs inputs and targets");
  for (const InputColumn& c : encoding.inputs) {
    require(all_finite({c.low, c.high, c.typical, c.hold_low, c.hold_high, c.centre, c.gain,
                        c.warp_centre, c.warp_gain}) &&
                c.low <= c.high && c.hold_low <= c.hold_high &&
                c.shares.size() == c.levels.size() && all_finite(c.shares),
            "the encoding of input '", c.name, "' is not sound");
  }
  for (const TargetColumn& c : encoding.targets) {
    require(all_finite({c.centre, c.scale}) && c.scale >= 0, "the scaling of target '", c.name,
            "' is not sound");
  }
  require(!encoding.classifies() || encoding.targets.size() == 1, "a classifier has one target");
  for (std::size_t k = 0; k < encoding.classes.size(); ++k) {
    require(is_finite(encoding.classes[k].value) &&
                (k == 0 || encoding.classes[k - 1].value < encoding.classes[k].value),
            "the classes' values must increase");
  }
}

ACCRETE_LAZY void check(const IntervalRule& rule) {
  const auto not_negative = [](const std::vector<double>& values) {
    return !values.empty() && all_finite(values) &&
           *std::min_element(values.begin(), values.end()) >= 0;
  };
  require(rule.knots.size() == rule.noise.size() && all_finite(rule.knots) &&
              std::adjacent_find(rule.knots.begin(), rule.knots.end(), std::greater_equal<>()) ==
                  rule.knots.end() &&
              not_negative(rule.noise) && not_negative(rule.quantiles) &&
              all_finite({rule.spread_weight, rule.leverage_weight}) &&
              std::min(rule.spread_weight, rule.leverage_weight) >= 0,
          "an interval rule is not sound");
}

/// Throws unless the parts fit together, so that evaluation needs no checks.
ACCRETE_LAZY void check(const ModelParts& parts) {
  check(parts.encoding);
  const Index features = parts.encoding.features();
  require(!parts.members.empty(), "a model needs at least one network");
  for (const auto& [architecture, weights] : parts.members) {
    require(architecture.inputs() == features &&
                architecture.outputs() == parts.encoding.outputs() &&
                weights.size() == architecture.size() && all_finite(weights),
            "a network does not fit the model's encoding, or has weights that are not finite");
  }
  const bool regression = !parts.encoding.classifies();
  const Index basis = regression ? parts.members[0].architecture.output().fan_in() : 0;
  require(parts.laplace.rows() == basis && parts.laplace.cols() == basis &&
              all_finite(parts.laplace.data(), parts.laplace.size()),
          "the Laplace factor does not fit the first network");
  for (Index r = 0; r < basis; ++r) {
    const double* row = panel(parts.laplace)[r];
    require(std::all_of(row + r + 1, row + basis, [](double x) { return x == 0; }),
            "the Laplace factor is not lower triangular");
  }
  require(parts.intervals.empty() ||
              parts.intervals.size() == (regression ? parts.encoding.targets.size() : 0),
          "each regression target needs one interval rule");
  for (const IntervalRule& rule : parts.intervals) check(rule);
  require(is_finite(parts.temperature) && parts.temperature > 0, "the temperature must be above 0");

  const Domain& domain = parts.domain;
  const Index width = std::ssize(domain.features);
  require(std::all_of(domain.features.begin(), domain.features.end(),
                      [&](Index f) { return f >= 0 && f < features; }) &&
              (width == 0 ? domain.shapes.size() == 0
                          : domain.ellipsoids() > 0 && domain.shapes.rows() % width == 0 &&
                                domain.shapes.cols() == width + 1) &&
              all_finite(domain.shapes.data(), domain.shapes.size()) &&
              is_finite(domain.threshold) && domain.threshold > 0,
          "the domain does not fit the model's encoding");

  const FitSummary& summary = parts.summary;
  const auto fits = [](const std::vector<double>& values, std::size_t size) {
    return values.empty() || values.size() == size;
  };
  require(fits(summary.error, parts.encoding.targets.size()) &&
              summary.linear_error.size() == summary.error.size() &&
              fits(summary.relevance, parts.encoding.inputs.size()) &&
              std::all_of(summary.dependent_inputs.begin(), summary.dependent_inputs.end(),
                          [&](Index i) { return i >= 0 && i < std::ssize(parts.encoding.inputs); }),
          "the summary does not fit the model's columns");
}

}  // namespace detail
}  // namespace accrete
