#pragma once

#include "accrete/data/affine_rows.hpp"
#include "accrete/net/architecture.hpp"

namespace accrete {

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
    if (seen.cols > 0)
      copy(
          panel(affine.input_mix.size() ? product(seen, panel(affine.input_mix)) : to_matrix(seen)),
          w);
    for (Index j = 0; j < layer.units; ++j) {
      for (Index i = 0; i < std::min(w.cols, affine.input_scale.size()); ++i)
        w(j, i) *= affine.input_scale[i];
      layer.threshold(weights, j) =
          old.layer(l).threshold(from.weights.data(), j) -
          dot(w[j], affine.input_centre.data(), std::min(w.cols, affine.input_centre.size()));
    }
  }

  // t = (t′ + K·x)/scale + centre
  const Layer& output = to.architecture.output();
  for (Index m = 0; m < output.units; ++m) {
    double* u = output.of(weights)[m];
    if (affine.linear_part.size()) add_to(u, panel(affine.linear_part)[m], inputs);
    for (Index b = 0; b < output.fan_in() && affine.target_scale.size(); ++b)
      u[b] /= affine.target_scale[m];
    if (affine.target_centre.size()) output.threshold(weights, m) += affine.target_centre[m];
  }
  return to;
}

}  // namespace accrete
