#pragma once

// Turns a network that the user trained into a model.

#include <string>
#include <vector>

#include "accrete/fit/candidates/candidate.hpp"
#include "accrete/fit/insight.hpp"
#include "accrete/model/model.hpp"
#include "accrete/net/fold.hpp"
#include "accrete/net/mlp.hpp"

namespace accrete {

/// A network that you trained yourself as a `Model`, with names, range and domain checks from its
/// training data, and every export. It has no intervals until you `recalibrate` it on new rows.
template <Real Scalar, Activation Unit>
Model<Scalar> to_model(const Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data,
                       std::vector<std::string> names = {},
                       std::vector<std::string> target_names = {}) {
  const FitOptions options{.names = std::move(names), .target_names = std::move(target_names)};
  detail::check_match(net.architecture(), *data.source(), "data");
  detail::check(options, *data.source());
  const Rows raw = replicate(*spread(data.source(), 6144));
  const auto inputs = detail::survey_inputs(*data.source(), *raw, options);
  const auto targets = detail::survey_targets(*data.source(), *raw, options);
  ModelParts parts{detail::encoding_of(inputs, targets, options), {Committee()}};
  Committee& committee = parts.committees[0];

  // The network's own units, as seen from the committee's
  AffineMap units{
      Vector(net.inputs()), Vector(net.inputs()), {}, Vector(net.outputs()), Vector(net.outputs())};
  for (Index i = 0; i < net.inputs(); ++i) {
    ScalarMap map =
        inputs[i].scales ? inputs[i].scales->held : ScalarMap{.centre = inputs[i].column.typical};
    // Nothing is held, so that the model agrees with the network everywhere that matters.
    map.low = map.centre - 1e12 / map.gain;
    map.high = map.centre + 1e12 / map.gain;
    committee.features.push_back({.input = i, .map = map});
    units.input_centre[i] = -map.centre * map.gain;
    units.input_scale[i] = 1 / map.gain;
  }
  for (Index m = 0; m < net.outputs(); ++m) {
    ScalarMap map = targets[m].outputs[0].map;
    if (map.gain == 0) parts.encoding.targets[m].deviation = map.gain = 1;
    committee.outputs.push_back({m, map});
    units.target_centre[m] = map.offset / map.gain;
    units.target_scale[m] = map.gain;
  }
  committee.members = {fold(net.network(), units)};
  detail::add_leverage(committee, make_rows<detail::EncodedRows>(raw, committee, parts.encoding),
                       data.source()->all_rows());
  parts.summary = {.rows = data.source()->all_rows(),
                   .choice = "one network, " + describe(net.architecture())};
  detail::study_inputs(parts, inputs, raw);
  return Model<Scalar>(std::move(parts));
}

}  // namespace accrete
