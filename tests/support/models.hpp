#pragma once

#include <accrete/model/model.hpp>
#include <accrete/model/probes.hpp>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

// Models of every kind, put together from random numbers, since compiling `fit` takes a while.

namespace samples {

using namespace accrete;

inline InputColumn number(std::string name, double centre, double spread) {
  return {.name = std::move(name),
          .low = centre - 2 * spread,
          .high = centre + 2 * spread,
          .typical = centre,
          .hold_low = centre - 6 * spread,
          .hold_high = centre + 6 * spread,
          .centre = centre,
          .gain = 1 / spread};
}

/// Plain, warped, category, constant, flagged when missing, and constant but flagged.
inline std::vector<InputColumn> mixed_inputs() {
  InputColumn warped = number("flow (m³/s)", 0, 0.3);
  warped.low = warped.hold_low = -0.1;
  warped.high = 900;
  warped.hold_high = 1800;
  warped.warped = true;
  warped.warp_centre = 4;
  warped.warp_gain = 0.4;
  InputColumn flagged = number("depth", -3.3, 0.7);
  flagged.flags_missing = true;
  const InputColumn constant{
      .name = "gravity", .low = 9.8, .high = 9.82, .typical = 9.81, .hold_high = 10};
  InputColumn sometimes = constant;
  sometimes.name = "valve";
  sometimes.flags_missing = true;
  return {number("temperature", 21.7, 4.1),
          warped,
          {.name = "site", .levels = {"north", "south", "unused"}, .shares = {0.7, 0.3, 0}},
          constant,
          flagged,
          sometimes};
}

inline Matrix random_matrix(Index rows, Index cols, double deviation, Random& random) {
  Matrix result(rows, cols);
  std::generate_n(result.data(), result.size(), [&] { return deviation * random.normal(); });
  return result;
}

inline Network random_network(const Architecture& architecture, Random& random) {
  Network network{architecture, zeros(architecture.size())};
  for (const Layer& layer : architecture.layers()) {
    const double deviation = 1 / std::sqrt(static_cast<double>(layer.fan_in()));
    std::generate_n(network.weights.data() + layer.offset, layer.size(),
                    [&] { return deviation * random.normal(); });
  }
  return network;
}

struct Design {
  Topology topology = {};
  std::string activation = "tanh";
};

inline Domain random_domain(const Encoding& encoding, Index ellipsoids, Random& random) {
  Domain domain;
  Index feature = 0;
  for (const InputColumn& column : encoding.inputs) {
    if (column.has_number()) domain.features.push_back(feature);
    feature += column.features();
  }
  const Index width = std::ssize(domain.features);
  if (width * ellipsoids == 0) return {};
  domain.shapes = random_matrix(ellipsoids * width, width + 1, 0.7, random);
  domain.threshold = 0.7 * static_cast<double>(width * width);
  return domain;
}

inline ModelParts random_model(const Encoding& encoding, const std::vector<Design>& designs,
                               Index ellipsoids = 3) {
  Random random(5);
  ModelParts parts{.encoding = encoding, .domain = random_domain(encoding, ellipsoids, random)};
  for (const auto& [topology, activation] : designs) {
    parts.members.push_back(random_network(
        {encoding.features(), topology, encoding.outputs(), find_activation(activation)}, random));
  }
  parts.summary = {.rows = 100, .choice = "random weights"};
  if (encoding.classifies()) {
    parts.temperature = 0.6;
    return parts;
  }
  const Index basis = parts.members[0].architecture.output().fan_in();
  parts.laplace = random_matrix(basis, basis, 0.05, random);
  for (Index r = 0; r < basis; ++r)
    std::fill(panel(parts.laplace)[r] + r + 1, panel(parts.laplace)[r + 1], 0);
  parts.intervals.push_back({{-0.5, 0.1, 0.6}, {0.02, 0.05, 0.01}, 0.3, 0.04, {0.4, 0.9, 1.7}});
  parts.intervals.resize(encoding.targets.size(), {{0}, {0.03}, 0.5, 0.02, {0.7, 1.2}});
  return parts;
}

inline std::vector<Design> mixed_designs() {
  return {{{{5, 3}, true}, "tanh"},        {{{5, 3}, true}, "tanh"},    {{{19}, false}, "logistic"},
          {{{4, 6, 2}, false}, "bipolar"}, {{{7}, true}, "squareplus"}, {{{}, true}, "tanh"}};
}

inline ModelParts regression() {
  return random_model({mixed_inputs(), {{"yield", 40, 12}, {"loss", -0.02, 0.005}}},
                      mixed_designs());
}

inline ModelParts classifier() {
  return random_model({mixed_inputs(), {{"grade"}}, {{-1, "poor"}, {2, "fair"}, {7.5, "good"}}},
                      mixed_designs());
}

/// Rows in range, beyond it, at its very ends, with gaps, with absurd numbers and with nothing.
/// Every number is one that `Scalar` holds.
template <Real Scalar>
MatrixOf<Scalar> trying_rows(const Encoding& encoding, Index count) {
  using Limits = std::numeric_limits<Scalar>;
  const Matrix ordinary = detail::probe_rows(encoding, count);
  MatrixOf<Scalar> rows(count, ordinary.cols());
  copy(panel(ordinary), panel(rows.data(), count, rows.cols()));
  Random random(2);
  for (Index p = 0; p < count; ++p) {
    for (Index i = 0; i < rows.cols() && p % 3 == 0; ++i) {
      const InputColumn& c = encoding.inputs.data()[i];
      const double odd[] = {missing,
                            Limits::infinity(),
                            -Limits::infinity(),
                            (Limits::max)(),
                            -1e30,
                            0,
                            0.5,
                            -1,
                            3,
                            c.low,
                            c.high,
                            c.hold_low,
                            c.hold_high};
      if (p % 300 == 0) {
        rows(p, i) = Limits::quiet_NaN();
      } else if (random.below(p % 2 == 0 ? 2 : rows.cols()) == 0) {
        rows(p, i) = static_cast<Scalar>(odd[random.below(std::ssize(odd))]);
      }
    }
  }
  return rows;
}

}  // namespace samples
