#pragma once

// Adds, drops and reorders the units of the last hidden layer.

#include <vector>

#include "accrete/core/indices.hpp"

#include "accrete/net/architecture.hpp"

namespace accrete::detail {

/// In a list of units, one that is new.
inline constexpr Index new_unit = -1;

/// The network with the listed units as its last hidden layer, each with the weights that it had.
/// A `new_unit` has all its weights zero.
inline Network with_units(const Network& from, const std::vector<Index>& units) {
  const Index last = from.architecture.depth() - 1;
  Topology topology = from.architecture.topology();
  topology.hidden.back() = std::ssize(units);
  Network to{from.architecture.with(std::move(topology)), {}};
  to.weights = zeros(to.architecture.size());

  const Layer& old_hidden = from.architecture.layer(last);
  const Layer& old_output = from.architecture.output();
  const Layer& output = to.architecture.output();
  const double* old = from.weights.data();
  double* weights = to.weights.data();
  std::copy_n(old, old_hidden.offset, weights);
  copy(old_output.input_part(old), output.input_part(weights));
  for (Index m = 0; m < output.units; ++m)
    output.threshold(weights, m) = old_output.threshold(old, m);
  Index j = 0;
  for (const Index unit : units) {
    if (unit != new_unit) {
      copy(old_hidden.of(old).row(unit), to.architecture.layer(last).of(weights).row(j));
      copy(old_output.unit_part(old).columns(unit, 1), output.unit_part(weights).columns(j, 1));
    }
    ++j;
  }
  return to;
}

/// The network with `count` more units in its last hidden layer. It computes what it did before.
inline Network with_more_units(const Network& from, Index count) {
  std::vector<Index> units = first_indices(from.architecture.output().from_units);
  units.insert(units.end(), count, new_unit);
  return with_units(from, units);
}

}  // namespace accrete::detail
