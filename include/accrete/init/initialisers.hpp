#pragma once

// The starting weights: uniform, or by net control.

#include <cmath>
#include <cstdint>

#include "accrete/core/random.hpp"
#include "accrete/objective/moments.hpp"

namespace accrete {

/// The units that an initialiser is to set: those of one hidden layer from `first` on.
struct NewUnits {
  Index layer = 0;
  Index first = 0;
};

/// An initialiser sets the incoming weights of new hidden units, unit by unit, so that a unit's
/// draws do not depend on how many follow it. For a whole network it then sets the output layer.
template <class I>
concept Initialiser = requires(I init, Network& network, const Rows& rows, Random& random) {
  { init.seed } -> std::convertible_to<std::uint64_t>;
  init.set_units(network, NewUnits{}, rows, random);
  init.set_outputs(network, rows, random);
};

/// Every weight is range·(2u − 1), with u uniform.
struct UniformRandom {
  double range = 0.5;
  std::uint64_t seed = 1;

  void set_units(Network& network, NewUnits units, const Rows&, Random& random) const {
    const Panel<double> w = network.architecture.layer(units.layer).of(network.weights.data());
    draw(w.slice(units.first, w.rows - units.first), random);
  }

  void set_outputs(Network& network, const Rows&, Random& random) const {
    draw(network.architecture.output().of(network.weights.data()), random);
  }

 private:
  void draw(Panel<double> w, Random& random) const {
    detail::require(is_finite(range) && range > 0, "range must be above 0, not ", range);
    for (Index j = 0; j < w.rows; ++j) {
      for (Index i = 0; i < w.cols; ++i) w(j, i) = range * (2 * random.uniform() - 1);
    }
  }
};

/// Net control (Olvera): random directions, scaled and shifted so that every net function has
/// exactly this mean and deviation over the data. The outputs start at the targets' means.
struct NetControl {
  double mean = 0.5;
  double deviation = 1;
  std::uint64_t seed = 1;
  int threads = 0;

  void set_units(Network& network, NewUnits units, const Rows& rows, Random& random) const {
    detail::require(is_finite(mean), "mean must be finite, not ", mean);
    detail::require(is_finite(deviation) && deviation > 0, "deviation must be above 0, not ",
                    deviation);
    const Problem problem{.architecture = network.architecture, .rows = rows, .threads = threads};
    const Layer& layer = network.architecture.layer(units.layer);
    const Index sources = layer.fan_in() - 1;
    const Panel<double> w =
        layer.of(network.weights.data()).slice(units.first, layer.units - units.first);
    const auto below = [&](Signals<double>& block) {
      block.forward(network.weights.data(), units.layer);
      return block.basis(units.layer).slice(0, sources);
    };

    // One factor per unit could not stop a large input from hiding a small one.
    const detail::Moments inputs =
        detail::measure_moments(problem, sources, detail::Order::variances, below);
    for (Index j = 0; j < w.rows; ++j) {
      for (Index i = 0; i < sources; ++i) w(j, i) = random.normal() * inputs.inverse_deviation(i);
    }
    const detail::Moments nets = detail::measure_moments(
        problem, w.rows, detail::Order::variances, [&](Signals<double>& block) {
          const Panel<double> net = block.values(units.layer).slice(0, w.rows);
          detail::multiply(net, w.columns(0, sources), below(block));
          return net;
        });
    for (Index j = 0; j < w.rows; ++j) {
      const double factor = nets.variance[j] > 0 ? deviation * nets.inverse_deviation(j) : 1;
      detail::as_matrix(w).row(j).head(sources) *= factor;
      w(j, sources) = mean - factor * nets.mean[j];
    }
  }

  void set_outputs(Network& network, const Rows& rows, Random& random) const {
    const bool twins = has_twins(network);
    const detail::Moments targets = detail::target_moments(
        rows, twins ? detail::Order::variances : detail::Order::means, threads);
    for (Index m = 0; m < targets.mean.size(); ++m) {
      network.architecture.output().threshold(network.weights.data(), m) = targets.mean[m];
      if (twins) part_twins(network, m, std::sqrt(targets.variance[m]), random);
    }
  }

 private:
  static Panel<double> last_hidden(Network& network) {
    return network.architecture.layer(network.architecture.depth() - 1).of(network.weights.data());
  }

  /// Where only one source varies, units differ in nothing but the sign of its weight.
  static bool has_twins(Network& network) {
    if (network.architecture.depth() == 0) return false;
    const Panel<double> w = last_hidden(network);
    return std::count_if(w[0], w[0] + w.cols - 1, [](double weight) { return weight != 0; }) == 1;
  }

  /// With equal output weights twins would learn alike for ever. They get pairs that cancel.
  static void part_twins(Network& network, Index output, double size, Random& random) {
    const Panel<double> w = last_hidden(network);
    double* v = network.architecture.output().unit_part(network.weights.data())[output];
    Index unpaired[] = {-1, -1};  // of either sign
    for (Index j = 0; j < w.rows; ++j) {
      Index& twin = unpaired[detail::dot(w[j], w[0], w.cols - 1) > 0];
      if (twin >= 0) {
        v[j] = size * random.normal();
        v[twin] = -v[j];
      }
      twin = twin < 0 ? j : -1;
    }
  }
};

}  // namespace accrete
