#pragma once

// The sizes through which a pupil grows.

#include <algorithm>
#include <vector>

#include "accrete/net/architecture.hpp"

namespace accrete::detail {

/// Each has about twice the weights of the one before, and the last two are the largest with one
/// and with two layers that `most_weights` allow. Exported C works on units in eights.
inline std::vector<Topology> growing_sizes(Index features, Index outputs, Index most_weights) {
  const auto size_of = [&](const Topology& topology) {
    return Architecture(features, topology, outputs, activation_table<Tanh>).size();
  };
  std::vector<Topology> sizes{
      {},         {{3}},          {{8}},          {{8, 8}},       {{16, 8}},     {{16, 16}},
      {{24, 24}}, {{32, 24, 16}}, {{48, 32, 24}}, {{64, 48, 32}}, {{96, 64, 48}}};
  const auto is_too_large = [&](const Topology& t) { return size_of(t) > most_weights; };
  if (std::erase_if(sizes, is_too_large) == 0) return sizes;
  const auto add_largest = [&](auto shape) {
    Index units = 96;
    while (units > 0 && is_too_large(shape(units))) --units;
    if (units > 0) sizes.push_back(shape(units));
  };
  if (sizes.size() < 5) add_largest([](Index units) { return Topology{{units}, false}; });
  add_largest([](Index units) { return Topology{{units + 1, (2 * units + 4) / 3}, false}; });
  return sizes;
}

}  // namespace accrete::detail
