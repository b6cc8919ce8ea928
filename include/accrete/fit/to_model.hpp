#pragma once

// Turns a network that the user trained into a model.

#include <string>
#include <vector>

#include "accrete/fit/prepare/options.hpp"
#include "accrete/model/model.hpp"
#include "accrete/net/mlp.hpp"

#ifndef ACCRETE_COMPILED
#include "accrete/fit/wrap_network.hpp"
#endif

namespace accrete {
namespace detail {

/// Defined in fit/wrap_network.hpp.
template <Real Scalar>
ModelParts wrap_network(const Network& network, const Dataset<Scalar>& data,
                        const FitOptions& options);

}  // namespace detail

/// A network that you trained yourself as a `Model`, with names, range and domain checks from its
/// training data, and every export. It has no intervals until you `recalibrate` it on new rows.
template <Real Scalar, Activation Unit>
Model<Scalar> to_model(const Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data,
                       std::vector<std::string> names = {},
                       std::vector<std::string> target_names = {}) {
  const FitOptions options{.names = std::move(names), .target_names = std::move(target_names)};
  return Model<Scalar>(detail::wrap_network(net.network(), data, options));
}

}  // namespace accrete
