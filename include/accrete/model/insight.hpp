#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/model/learn_domain.hpp"
#include "accrete/objective/basis_sums.hpp"
#include "accrete/objective/whitening.hpp"

// What can be read off trained networks and a sample of their encoded rows.

namespace accrete::detail {

/// The Laplace approximation for the output layer: with G the basis's Gram matrix over `rows`
/// training rows, the variance of an output is noise·aᵀG⁻¹a. Returns G's inverse factor.
inline Matrix laplace_factor(const Network& network, const Rows& sample, Index rows) {
  BasisSums sums(
      {.architecture = network.architecture, .rows = sample, .threads = 1, .centred = true});
  sums.accumulate(network.weights);
  Matrix gram = sums.gram();
  const auto values = static_cast<double>(rows * network.architecture.outputs());
  for (Index k = 0; k < gram.size(); ++k) gram.data()[k] *= values;
  // The prior, which also keeps the factor fit for single precision
  return to_matrix(
      Cholesky(panel(gram), 0, 0.01 + 1e-5 * static_cast<double>(rows)).inverse_factor().view());
}

/// Each input's share of the mean square change in the outputs when it alone takes its value from
/// another row: Sobol's total effect. `sample` is at most one block.
ACCRETE_LAZY std::vector<double> find_relevance(const ModelParts& parts, const Rows& sample) {
  std::vector<double> shares(parts.encoding.inputs.size());
  const std::size_t members = std::min<std::size_t>(parts.members.size(), 3);
  for (std::size_t k = 0; k < members; ++k) {
    const Network& member = parts.members[k * parts.members.size() / members];
    Signals<double> block(member.architecture, *sample);
    block.load(*sample, {0, sample->rows()});
    block.forward(member.weights.data());
    const Matrix usual = to_matrix(block.outputs());
    Index feature = 0;
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const Panel<double> own = block.inputs().slice(feature, parts.encoding.inputs[i].features());
      const auto shift = [&](Index by) {
        for (Index f = 0; f < own.rows; ++f) std::rotate(own[f], own[f] + by, own[f] + own.cols);
      };
      shift(1);
      block.forward(member.weights.data());
      shift(own.cols - 1);
      Matrix change = to_matrix(block.outputs());
      add_scaled(change.data(), -1, usual.data(), usual.size());
      shares[i] += dot(change.data(), change.data(), change.size());
      feature += own.rows;
    }
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = ratio(share, total);
  return shares;
}

/// The inputs that are numbers and vary, and the feature of each.
struct NumericInputs {
  std::vector<Index> inputs;
  std::vector<Index> features;

  /// Keeps at most `most` of them, the most relevant.
  ACCRETE_LAZY NumericInputs(const Encoding& encoding, const std::vector<double>& relevance,
                             Index most) {
    std::vector<double> relevances;
    Index feature = 0;
    for (std::size_t i = 0; i < encoding.inputs.size(); ++i) {
      if (encoding.inputs[i].has_number()) {
        inputs.push_back(static_cast<Index>(i));
        features.push_back(feature);
        relevances.push_back(relevance[i]);
      }
      feature += encoding.inputs[i].features();
    }
    if (std::ssize(inputs) <= most) return;
    const std::vector<Index> kept = largest(relevances, most);
    for (std::vector<Index>* list : {&inputs, &features}) {
      std::vector<Index> shorter = kept;
      for (Index& entry : shorter) entry = list->data()[entry];
      list->swap(shorter);
    }
  }
};

/// For each of the features, 1/(1 − R²) of its linear fit from the others.
ACCRETE_LAZY Vector variance_inflation(const Rows& sample, const std::vector<Index>& features) {
  const Moments moments = input_moments(sample, Order::covariances, 1);
  const Index count = std::ssize(features);
  Matrix correlation = zeros(count, count);
  for (Index a = 0; a < count; ++a) {
    for (Index b = a; b < count; ++b) {
      const auto [i, k] = std::minmax(features.data()[a], features.data()[b]);
      correlation(a, b) = a == b ? 1
                                 : moments.covariance(i, k) * moments.inverse_deviation(i) *
                                       moments.inverse_deviation(k);
    }
  }
  return Cholesky(panel(correlation), 0, 1e-9).inverse_diagonal();
}

/// Adds the relevances, the domain and the dependent inputs, from fair samples of the rows in the
/// model's encoding and in a plain one: dependence is a matter of the user's numbers.
ACCRETE_LAZY void study_inputs(ModelParts& parts, const Rows& sample, const Encoding& plain,
                               const Rows& plain_sample) {
  parts.summary.relevance =
      find_relevance(parts, head(sample, sample->inputs() > 500 ? 32 : block_rows));
  const Buffer<double> fields = read_all<double>(*sample);
  parts.domain = learn_domain(fields.view().slice(sample->outputs() + 1, sample->inputs()),
                              NumericInputs(parts.encoding, parts.summary.relevance, 64).features);
  const NumericInputs numeric(plain, parts.summary.relevance, 512);
  const Vector inflation = variance_inflation(plain_sample, numeric.features);
  for (Index k = 0; k < inflation.size(); ++k) {
    if (inflation[k] > 100) parts.summary.dependent_inputs.push_back(numeric.inputs.data()[k]);
  }
}

}  // namespace accrete::detail
