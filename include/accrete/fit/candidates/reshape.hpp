#pragma once

// The same network, or committee, with other inputs or outputs.

#include <vector>

#include "accrete/model/committee.hpp"

namespace accrete::detail {

/// The same function of more inputs, with weights of 0 from the new, last ones.
inline Network with_more_inputs(const Network& network, Index inputs) {
  const Architecture& old = network.architecture;
  Network wider{{inputs, old.topology(), old.outputs(), old.activation()}, {}};
  wider.weights.setZero(wider.architecture.size());
  for (Index l = 0; l <= old.depth(); ++l) {
    const Panel<const double> from = old.layer(l).of(network.weights.data());
    const Panel<double> to = wider.architecture.layer(l).of(wider.weights.data());
    const Index own = old.layer(l).from_inputs;
    copy(from.columns(0, own), to);
    copy(from.columns(own, from.cols - own),
         to.columns(to.cols - (from.cols - own), from.cols - own));
  }
  return wider;
}

/// The network with only these of its outputs.
inline Network with_outputs(const Network& whole, const std::vector<Index>& kept) {
  const Architecture& old = whole.architecture;
  Network part{{old.inputs(), old.topology(), std::ssize(kept), old.activation()}, {}};
  part.weights = whole.weights.head(part.architecture.size());
  for (Index k = 0; k < std::ssize(kept); ++k) {
    copy(old.output().of(whole.weights.data()).row(kept[k]),
         part.architecture.output().of(part.weights.data()).row(k));
  }
  return part;
}

/// The committee with only these of its outputs.
inline Committee with_outputs(Committee whole, const std::vector<Index>& kept) {
  if (std::ssize(kept) == std::ssize(whole.outputs) || whole.outputs.empty()) return whole;
  Committee part{.features = std::move(whole.features), .laplace = std::move(whole.laplace)};
  for (const Index m : kept) part.outputs.push_back(whole.outputs[m]);
  if (!whole.gaps.ramps.empty())
    part.gaps = {whole.gaps.ramps,
                 whole.gaps.variances(kept, Eigen::seqN(0, whole.gaps.variances.cols()))};
  for (const Network& member : whole.members) part.members.push_back(with_outputs(member, kept));
  if (whole.log_variance) part.log_variance = with_outputs(*whole.log_variance, kept);
  return part;
}

inline void scale_outputs(Network& network, const Vector& factors) {
  const Panel<double> output = network.architecture.output().of(network.weights.data());
  for (Index m = 0; m < output.rows; ++m) Vector::Map(output[m], output.cols) *= factors[m];
}

/// The network whose outputs are mixᵀ times those of this one, plus the shifts.
inline Network with_mixed_outputs(const Network& network, const Matrix& mix, const Vector& shifts) {
  const Architecture& old = network.architecture;
  Network mixed{{old.inputs(), old.topology(), mix.cols(), old.activation()}, network.weights};
  mixed.weights.conservativeResize(mixed.architecture.size());
  const Layer& output = mixed.architecture.output();
  copy(panel(product(panel(mix).transposed(), old.output().of(network.weights.data()))),
       output.of(mixed.weights.data()));
  for (Index m = 0; m < mix.cols(); ++m) output.threshold(mixed.weights.data(), m) += shifts[m];
  return mixed;
}

}  // namespace accrete::detail
