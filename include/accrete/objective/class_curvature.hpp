#pragma once

// Lets the evidence, which is written for squared error, regularise a classifier.

#include <utility>

#include "accrete/data/subsets.hpp"
#include "accrete/objective/problem.hpp"

namespace accrete::detail {

/// A least-squares problem whose half Hessian, times `scale`, is about that of a cross-entropy.
struct ClassCurvature {
  Rows rows;
  double scale = 0;

  /// A row's Hessian in its K scores is diag(p) − p·pᵀ. That is taken to be h·I, with h the mean of
  /// the K − 1 eigenvalues that are not 0, and h goes into the row's weight. It is exact for two
  /// classes.
  static ClassCurvature of(const Network& network, const RowSource& source) {
    const Index classes = source.outputs();
    Buffer<double> all = read_all<double>(source);
    Signals<double> block(network.architecture, source);
    double totals[2] = {};
    for (Index first = 0; first < source.rows(); first += block_rows) {
      block.load(source, {first, std::min(block_rows, source.rows() - first)});
      block.forward(network.weights.data());
      softmax(block.outputs());
      for (Index p = 0; p < block.count(); ++p) {
        double doubt = 1 + 1e-9;  // never 0, even where every row is beyond doubt
        for (Index m = 0; m < classes; ++m) doubt -= block.outputs()(m, p) * block.outputs()(m, p);
        double& weight = all.view()(classes, first + p);
        totals[0] += weight;
        weight *= doubt / static_cast<double>(classes - 1);
        totals[1] += weight;
      }
    }
    source.team().sum(totals, 2);
    return {make_rows<StoredRows<double>>(std::move(all), classes, source.team()),
            totals[1] / totals[0] * static_cast<double>(classes) / 2};
  }
};

}  // namespace accrete::detail
