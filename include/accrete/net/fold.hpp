#pragma once

// Moves an affine map of the data into a network's weights.

#include "accrete/data/affine_rows.hpp"
#include "accrete/net/architecture.hpp"

namespace accrete::detail {

/// Given a network for rows that went through an affine map, the network for the rows as they
/// were. A linear part needs bypass weights, and gets them.
inline Network fold(const Network& from, const AffineMap& affine) {
  const Architecture& old = from.architecture;
  const Index inputs = affine.input_mix.size() ? affine.input_mix.cols() : old.inputs();
  const Topology topology{old.topology().hidden,
                          old.topology().bypass || affine.linear_part.size() > 0};
  Network to{{inputs, topology, old.outputs(), old.activation()}, {}};
  to.weights = zeros(to.architecture.size());
  double* weights = to.weights.data();

  for (Index l = 0; l <= old.depth(); ++l) {
    const Layer& layer = to.architecture.layer(l);
    const Panel<const double> seen = old.layer(l).input_part(from.weights.data());
    const Panel<double> w = layer.input_part(weights);
    copy(old.layer(l).unit_part(from.weights.data()), layer.unit_part(weights));
    for (Index j = 0; j < layer.units; ++j)
      layer.threshold(weights, j) = old.layer(l).threshold(from.weights.data(), j);
    if (seen.cols == 0) continue;

    // W = W′·A·diag(scale), and the thresholds lose W·centre.
    as_matrix(w) =
        affine.input_mix.size() ? product(seen, panel(affine.input_mix)) : to_matrix(seen);
    if (affine.input_scale.size()) as_matrix(w) = as_matrix(w) * affine.input_scale.asDiagonal();
    for (Index j = 0; j < layer.units; ++j)
      layer.threshold(weights, j) -=
          dot(w[j], affine.input_centre.data(), affine.input_centre.size());
  }

  // t = (t′ + K·x)/scale + centre
  const Layer& output = to.architecture.output();
  auto u = as_matrix(output.of(weights));
  if (affine.linear_part.size()) u.leftCols(inputs) += affine.linear_part;
  if (affine.target_scale.size()) u.array().colwise() /= affine.target_scale.array();
  if (affine.target_centre.size()) u.col(output.threshold_column()) += affine.target_centre;
  return to;
}

}  // namespace accrete::detail
