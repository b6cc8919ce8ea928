#pragma once

// Makes a network for a data set and initialises it.

#include "accrete/init/initialisers.hpp"
#include "accrete/net/mlp.hpp"

namespace accrete {
namespace detail {

template <Initialiser Init>
Network make_network(Architecture architecture, const Rows& rows, const Init& init) {
  detail::check_match(architecture, *rows, "data");
  const Index size = architecture.size();
  Network network{std::move(architecture), zeros(size)};
  Random random(init.seed);
  for (Index l = 0; l < network.architecture.depth(); ++l)
    init.set_units(network, {l, 0}, rows, random);
  init.set_outputs(network, rows, random);
  return network;
}

}  // namespace detail

/// A network that is ready to train. The data give its inputs, outputs and precision.
template <Activation Unit = Tanh, Real Scalar, Initialiser Init = NetControl>
Mlp<Scalar, Unit> make_mlp(const Dataset<Scalar>& data, Topology topology, const Init& init = {}) {
  return Mlp<Scalar, Unit>(detail::make_network(
      {data.inputs(), std::move(topology), data.outputs(), activation_table<Unit>}, data.source(),
      init));
}

}  // namespace accrete
