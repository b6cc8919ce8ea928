#pragma once

#include <string>
#include <vector>

#include "accrete/model/fit_data.hpp"
#include "accrete/model/model.hpp"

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
  Encoding encoding = detail::learn_encodings(*data.source(), *raw, options).plain;

  // The network's own units, as seen from the encoding's
  AffineMap units{
      zeros(net.inputs()), zeros(net.inputs()), {}, zeros(net.outputs()), zeros(net.outputs())};
  for (Index i = 0; i < net.inputs(); ++i) {
    InputColumn& column = encoding.inputs.data()[i];
    if (column.gain == 0) column.gain = 1;
    // Nothing is held, so that the model agrees with the network everywhere that matters.
    column.hold_low = column.centre - 1e12 / column.gain;
    column.hold_high = column.centre + 1e12 / column.gain;
    units.input_centre[i] = -column.centre * column.gain;
    units.input_scale[i] = 1 / column.gain;
  }
  for (Index m = 0; m < net.outputs(); ++m) {
    TargetColumn& target = encoding.targets.data()[m];
    if (target.scale == 0) target.scale = 1;
    units.target_centre[m] = -target.centre / target.scale;
    units.target_scale[m] = target.scale;
  }
  const Rows sample =
      cached<double>(make_rows<detail::EncodedRows>(raw, encoding, 1, std::vector<double>()));
  ModelParts parts = detail::FitData::bare_model(encoding, {fold(net.network(), units)}, sample);
  parts.summary = {.rows = data.source()->all_rows(),
                   .choice = "one network, " + describe(net.architecture())};
  detail::study_inputs(parts, sample, encoding, sample);
  return Model<Scalar>(std::move(parts));
}

}  // namespace accrete
