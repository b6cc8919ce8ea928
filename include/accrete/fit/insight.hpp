#pragma once

// What can be read off a model and a sample of its rows: which inputs matter, which depend on each
// other, and where the data lie.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "accrete/fit/learn_domain.hpp"
#include "accrete/fit/prepare/collinearity.hpp"
#include "accrete/fit/prepare/fit_data.hpp"
#include "accrete/net/signals.hpp"

namespace accrete::detail {

/// Adds, for each input, the mean square change in a member's outputs when that input alone takes
/// its value from another row: Sobol's total effect. `raw` is at most one block.
inline void add_effects(const Committee& committee, const Network& member, const Encoding& encoding,
                        Panel<const double> raw, double weight, std::vector<double>& effects) {
  Signals<double> block(member.architecture, 0, raw.cols);
  block.resize(raw.cols);
  encode(committee.features, encoding, raw, block.inputs());
  block.forward(member.weights.data());
  const Matrix usual = to_matrix(block.outputs());
  std::vector<std::vector<double*>> by_input(effects.size());
  for (Index f = 0; f < block.inputs().rows; ++f)
    by_input[committee.features[f].input].push_back(block.inputs()[f]);
  for (std::size_t i = 0; i < effects.size(); ++i) {
    if (by_input[i].empty()) continue;
    for (double* row : by_input[i]) std::rotate(row, row + 1, row + raw.cols);
    block.forward(member.weights.data());
    for (double* row : by_input[i]) std::rotate(row, row + raw.cols - 1, row + raw.cols);
    const Matrix change = to_matrix(block.outputs()) - usual;
    effects[i] += weight * dot(change.data(), change.data(), change.size());
  }
}

/// Each input's share of those effects, judged by three members of each committee.
inline std::vector<double> find_relevance(const ModelParts& parts, Panel<const double> raw) {
  std::vector<double> shares(parts.encoding.inputs.size());
  for (const Committee& committee : parts.committees) {
    const Index rows = std::min(raw.cols, committee.features.size() > 500 ? 32 : block_rows);
    const std::size_t members = std::min<std::size_t>(committee.members.size(), 3);
    for (std::size_t k = 0; k < members; ++k) {
      add_effects(committee, committee.members[k * committee.members.size() / members],
                  parts.encoding, raw.columns(0, rows), 1 / static_cast<double>(members * rows),
                  shares);
    }
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = ratio(share, total);
  return shares;
}

/// At most `most` of the features, those of the most relevant inputs.
inline std::vector<Feature> most_relevant(const std::vector<Feature>& features,
                                          const std::vector<double>& relevance, Index most) {
  std::vector<double> own;
  own.reserve(features.size());
  for (const Feature& feature : features) own.push_back(relevance[feature.input]);
  std::vector<Index> places = largest(own, most);
  std::sort(places.begin(), places.end());
  std::vector<Feature> kept;
  kept.reserve(places.size());
  for (const Index place : places) kept.push_back(features[place]);
  return kept;
}

/// Dependence is a matter of the user's numbers, so it is judged on straight features.
inline std::vector<Index> find_dependent_inputs(const std::vector<Feature>& features,
                                                const Encoding& encoding, Panel<const double> raw) {
  // Fewer rows than features would make all of them seem dependent.
  if (features.empty() || 2 * std::ssize(features) > raw.cols) return {};
  const Buffer<double> values = encoded(features, encoding, raw);
  StoredRows<double>::Columns columns{.rows = raw.cols, .targets = {{values.view().data}}};
  for (Index f = 0; f < values.rows(); ++f) columns.inputs.push_back({values.view()[f]});
  const Vector inflation =
      variance_inflation(make_rows<StoredRows<double>>(std::move(columns)), values.rows());
  std::vector<Index> dependent;
  for (Index f = 0; f < inflation.size(); ++f) {
    if (inflation[f] > FitTuning::dependent_inflation) dependent.push_back(features[f].input);
  }
  return dependent;
}

/// Adds the relevances, the dependent inputs and the domain, from a fair sample of the raw rows.
/// The numbers keep the work to a fraction of a second: see docs/limits.md.
inline void study_inputs(ModelParts& parts, const std::vector<InputFacts>& inputs,
                         const Rows& sample) {
  const Buffer<double> some = raw_inputs(*head(sample, 6144));
  const Panel<const double> raw = some.view();
  FitSummary& summary = parts.summary;
  summary.relevance = find_relevance(parts, raw);
  const auto numbers = [&](InputScale scale, Index most) {
    return most_relevant(number_features(inputs, scale), summary.relevance, most);
  };
  summary.dependent_inputs = find_dependent_inputs(numbers(InputScale::held, 512), parts.encoding,
                                                   raw.columns(0, std::min<Index>(raw.cols, 2048)));
  const std::vector<Feature> features = numbers(InputScale::tamed, 64);
  parts.domain = learn_domain(features, encoded(features, parts.encoding, raw).view());
}

/// A domain for a model of few weights, in about a quarter as many numbers: fewer ellipsoids, and
/// then only the most relevant inputs.
inline void shrink_domain(ModelParts& parts, const Rows& sample) {
  constexpr Index least_width = 8;  // exported C holds so many rows for any fewer
  const Index numbers = std::min(parts.weights() / 4, domain_numbers);
  const Index width = std::max<Index>(least_width, std::lround(std::sqrt(numbers)));
  const std::vector<Feature> features =
      most_relevant(parts.domain.features, parts.summary.relevance, width);
  const Buffer<double> raw = raw_inputs(*head(sample, 6144));
  parts.domain =
      learn_domain(features, encoded(features, parts.encoding, raw.view()).view(), numbers);
}

/// An earlier model's domain and relevances stand, as new rows may be few. The domain grows if more
/// of them lie outside it than ordinary rows do.
inline void carry_over_inputs(ModelParts& parts, const ModelParts& earlier,
                              const std::vector<InputFacts>& inputs, const Rows& sample) {
  parts.summary.relevance = earlier.summary.relevance;
  parts.summary.dependent_inputs = earlier.summary.dependent_inputs;
  parts.domain = earlier.domain;
  widen(parts.domain.features, earlier.encoding, inputs);
  const Buffer<double> raw = raw_inputs(*head(sample, 6144));
  extend_domain(parts.domain, encoded(parts.domain.features, parts.encoding, raw.view()).view());
}

}  // namespace accrete::detail
