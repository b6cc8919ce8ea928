#pragma once

#include <string>
#include <vector>

#include "accrete/io/export/c_text.hpp"

// A model's numbers, laid out as the functions in c_internals.hpp read them.

namespace accrete::detail {

/// Units go through the C code this many at a time: a fixed count, which compilers vectorise.
inline constexpr Index c_lanes = 8;

constexpr Index whole_blocks(Index count) { return ceil_div(count, c_lanes) * c_lanes; }

/// Appends rows `first` to `first + c_lanes` of a matrix, column by column, padded with zeros.
inline void append_block(std::vector<double>& to, Panel<const double> matrix, Index first) {
  for (Index c = 0; c < matrix.cols; ++c) {
    for (Index r = first; r < first + c_lanes; ++r)
      to.push_back(r < matrix.rows ? matrix(r, c) : 0);
  }
}

inline void append_blocks(std::vector<double>& to, Panel<const double> matrix) {
  for (Index first = 0; first < matrix.rows; first += c_lanes) append_block(to, matrix, first);
}

/// Hidden layers in blocks; then for each output its units' weights, its threshold and its bypass.
inline std::vector<double> c_weights(const Network& network) {
  const double* weights = network.weights.data();
  std::vector<double> table;
  for (Index l = 0; l < network.architecture.depth(); ++l)
    append_blocks(table, network.architecture.layer(l).of(weights));
  const Layer& output = network.architecture.output();
  for (Index m = 0; m < output.units; ++m) {
    for (Index j = 0; j < whole_blocks(output.from_units); ++j)
      table.push_back(j < output.from_units ? output.unit_part(weights)(m, j) : 0);
    table.push_back(output.threshold(weights, m));
    table.insert(table.end(), output.of(weights)[m], output.of(weights)[m] + output.from_inputs);
  }
  return table;
}

inline void add_members(CTables& c, const std::vector<Network>& members) {
  std::vector<std::string> rows;
  std::vector<std::string> widths;
  for (const Network& member : members) {
    const Architecture& shape = member.architecture;
    const auto [squareplus, inner, outer, shift] = ActivationForm::of(shape);
    const std::string weights = concat("weights_", rows.size());
    c.add_reals(weights, c_weights(member));
    rows.push_back(CTables::braces({c.real(inner), c.real(outer), c.real(shift), "$_" + weights,
                                    c.integer(std::ssize(widths)), c.integer(shape.depth()),
                                    c.integer(shape.output().from_inputs), c.integer(squareplus)}));
    widths.push_back(c.integer(shape.inputs()));
    for (const Index units : shape.topology().hidden) widths.push_back(c.integer(units));
  }
  c.add("int", "widths", widths);
  c.add("$_member", "members", rows);
}

inline void add_encoding(CTables& c, const Encoding& encoding) {
  const ExportPrecision precision = c.precision();
  std::vector<std::string> rows;
  std::vector<double> shares;
  Index feature = 0;
  for (const InputColumn& column : encoding.inputs) {
    const auto [centre, gain, offset, least, most] = Centring::of(column, precision);
    rows.push_back(CTables::braces(
        {c.real(centre), c.real(gain), c.real(offset), c.real(least), c.real(most),
         c.real(column.warp_centre), c.real(column.warp_gain),
         c.real(precision.upwards(column.low)), c.real(precision.downwards(column.high)),
         c.real(precision.upwards(column.hold_low)), c.real(precision.downwards(column.hold_high)),
         c.integer(feature), c.integer(column.has_number()), c.integer(column.warped),
         c.integer(column.flags_missing), c.integer(std::ssize(column.levels)),
         c.integer(std::ssize(shares))}));
    feature += column.features();
    shares.insert(shares.end(), column.shares.begin(), column.shares.end());
  }
  c.add("$_column", "columns", rows);
  c.add_reals("shares", shares);
}

inline void add_outputs(CTables& c, const ModelParts& parts) {
  std::vector<double> centres;
  std::vector<double> scales;
  if (parts.encoding.classifies()) {
    for (const ClassLabel& label : parts.encoding.classes) centres.push_back(label.value);
    c.add_reals("labels", centres);
    c.add_reals("scales", std::vector(centres.size(), 1 / parts.temperature));
    return;
  }
  for (const TargetColumn& target : parts.encoding.targets) {
    centres.push_back(target.centre);
    scales.push_back(target.scale);
  }
  c.add_reals("centres", centres);
  c.add_reals("scales", scales);
}

inline void add_intervals(CTables& c, const ModelParts& parts, double level) {
  if (parts.intervals.empty()) return;
  std::vector<double> factor;
  for (Index first = 0; first < parts.laplace.rows(); first += c_lanes) {
    const Index reach = std::min(first + c_lanes, parts.laplace.cols());
    append_block(factor, panel(parts.laplace).columns(0, reach), first);
  }
  c.add_reals("laplace", factor);

  std::vector<std::string> rows;
  std::vector<double> knots;
  std::vector<double> noise;
  for (const IntervalRule& rule : parts.intervals) {
    const double scale = parts.encoding.targets[rows.size()].scale;
    rows.push_back(
        CTables::braces({c.real(scale * rule.multiplier(level)), c.real(rule.spread_weight),
                         c.real(rule.leverage_weight), c.integer(std::ssize(knots)),
                         c.integer(std::ssize(knots) + std::ssize(rule.knots) - 1)}));
    knots.insert(knots.end(), rule.knots.begin(), rule.knots.end());
    noise.insert(noise.end(), rule.noise.begin(), rule.noise.end());
  }
  c.add("$_rule", "rules", rows);
  c.add_reals("knots", knots);
  c.add_reals("noise", noise);
}

inline void add_domain(CTables& c, const Domain& domain) {
  if (domain.features.empty()) return;
  std::vector<std::string> features;
  for (const Index feature : domain.features) features.push_back(c.integer(feature));
  c.add("int", "domain_features", features);
  std::vector<double> shapes;
  const Index width = std::ssize(features);
  for (Index k = 0; k < domain.ellipsoids(); ++k)
    append_blocks(shapes, panel(domain.shapes).slice(k * width, width));
  c.add_reals("shapes", shapes);
  c.add_reals("threshold", {domain.threshold});
}

/// For each probe: its inputs, its trust, then each result with its allowance, in the order of
/// `$_result`. An allowance is a share of the result's natural size.
inline void add_self_test(CTables& c, const ModelParts& parts, double level, Index probes,
                          double share) {
  const Encoding& encoding = parts.encoding;
  Matrix rows = probe_rows(encoding, probes);
  Evaluator<double> evaluate = Model<double>(parts).evaluator(level);
  std::vector<double> table;
  const auto expect = [&](double value, double size) {
    table.insert(table.end(), {value, share * (size + std::abs(value))});
  };
  for (Index p = 0; p < probes; ++p) {
    double* x = panel(rows)[p];
    for (Index i = 0; i < rows.cols(); ++i)
      table.push_back(x[i] = is_nan(x[i]) ? missing : c.precision().nearest(x[i]));
    const Prediction<double>& exact = evaluate(x);
    table.push_back(static_cast<double>(exact.status.trust));
    expect(exact.distance, 1);
    for (Index m = 0; m < encoding.outputs(); ++m) {
      const double spread = encoding.classifies() ? 1 : encoding.targets.data()[m].scale;
      expect(exact.value[m], spread);
      if (!parts.intervals.empty()) expect(exact.high[m], spread);
      for (Index i = 0; i < rows.cols(); ++i)
        expect(exact.jacobian(m, i), 10 * spread * std::abs(encoding.inputs.data()[i].slope(x[i])));
    }
  }
  c.add_reals("probes", table);
}

}  // namespace accrete::detail
