#pragma once

// Trains a range of sizes, each from the one before or from scratch.

#include <functional>
#include <numeric>
#include <vector>

#include "accrete/init/add_units.hpp"
#include "accrete/init/make_mlp.hpp"
#include "accrete/objective/errors.hpp"
#include "accrete/sizing/options.hpp"
#include "accrete/train/loop.hpp"

namespace accrete {
namespace detail {

/// Makes a family size by size, and applies the rules for stopping.
template <Real Scalar, Activation Unit>
class FamilyBuilder {
 public:
  FamilyBuilder(const Dataset<Scalar>& data, AnyTrainer trainer, const GrowOptions& options)
      : data_(data), trainer_(std::move(trainer)), options_(options) {}

  template <Initialiser Init>
  Network fresh(Index size, const Init& init) const {
    Topology topology{options_.lower_layers, options_.bypass};
    topology.hidden.push_back(size);
    return make_mlp<Unit>(data_, std::move(topology), init).network();
  }

  Report train(Network& network, Index iterations, Index frozen_units = 0) {
    TrainOptions options = options_.train;
    options.max_iterations = iterations;
    options.frozen_units = std::max(options.frozen_units, frozen_units);
    Report report = train_network(network, data_.source(), trainer_, options, precision_of<Scalar>);
    cancelled_ |= report.stop == Stop::cancelled;
    return report;
  }

  /// Adds a member. Returns whether to go on.
  bool record(const Network& network, double initial_mse, double final_mse, Index iterations) {
    FamilyMember<Scalar, Unit> member{{network.architecture.output().from_units,
                                       initial_mse,
                                       final_mse,
                                       {},
                                       iterations,
                                       clock_.seconds()},
                                      Mlp<Scalar, Unit>(network)};
    if (options_.validation.rows) {
      member.validation_mse =
          mse(member.net, Dataset<Scalar>(options_.validation.rows), options_.train.threads);
    }
    if (options_.tolerance > 0 && !family.members.empty()) {
      const double before = family.members.back().error();
      poor_sizes_ = before - member.error() < options_.tolerance * before ? poor_sizes_ + 1 : 0;
    }
    const Team& team = data_.source()->team();
    team.together(
        [&] { cancelled_ |= options_.callback && options_.callback(member) == Verdict::stop; });
    family.members.push_back(std::move(member));
    return !team.any(cancelled_) && poor_sizes_ < options_.patience &&
           family.members.back().error() > options_.target_mse;
  }

  Family<Scalar, Unit> family;

 private:
  const Dataset<Scalar>& data_;
  AnyTrainer trainer_;
  const GrowOptions& options_;
  Stopwatch clock_;
  Index poor_sizes_ = 0;
  bool cancelled_ = false;
};

}  // namespace detail

/// Dependently initialised networks (Delashmit and Manry 2005): each size starts from the trained
/// one before it, plus units with zero output weights. With any trainer, and to the bit, a size's
/// initial error is the final error of the one before, and its final error is no higher.
template <Activation Unit = Tanh, Real Scalar, Trainer T, Initialiser Init = NetControl>
Family<Scalar, Unit> grow(const Dataset<Scalar>& data, const T& trainer,
                          const GrowOptions& options = {}, const Init& init = {}) {
  const std::vector<Index> sizes = detail::planned_sizes(options);
  detail::require(
      std::adjacent_find(sizes.begin(), sizes.end(), std::greater_equal<>()) == sizes.end(),
      "the sizes of a growing network must increase");
  detail::FamilyBuilder<Scalar, Unit> builder(data, trainer, options);
  Network network = builder.fresh(sizes.front(), init);
  const Report first = builder.train(network, detail::iterations_for(options, sizes.size() == 1));
  bool proceed = builder.record(network, first.initial_mse, first.mse, first.iterations);

  Random random(detail::derive_seed(init.seed, 0));
  const Index lower_units =
      std::accumulate(options.lower_layers.begin(), options.lower_layers.end(), Index{0});
  for (std::size_t s = 1; s < sizes.size() && proceed; ++s) {
    const double carried = builder.family.members.back().mse;
    const Network padded = detail::add_units(
        builder.family.members.back().net.network(), data.source(), sizes[s] - sizes[s - 1],
        options.candidates, init, random, options.train.threads);
    network = padded;
    Index iterations = 0;
    if (options.new_unit_iterations > 0) {
      iterations = builder.train(network, options.new_unit_iterations, lower_units + sizes[s - 1])
                       .iterations;
    }
    const Report report =
        builder.train(network, detail::iterations_for(options, s + 1 == sizes.size()));
    // A unit with no output weights can still change the error's last bits, so the old error is
    // carried forward unless training beats it.
    const bool better = report.mse < carried;
    proceed = builder.record(better ? network : padded, carried, better ? report.mse : carried,
                             iterations + report.iterations);
  }
  return std::move(builder.family);
}

enum class Starts {
  unrelated,  ///< RI: no weights in common
  common,     ///< CSPI: unit j starts the same at every size
};

/// Trains each size from scratch. The error need not fall with the size.
template <Activation Unit = Tanh, Real Scalar, Trainer T, Initialiser Init = NetControl>
Family<Scalar, Unit> train_sizes(const Dataset<Scalar>& data, const T& trainer, Starts starts,
                                 const GrowOptions& options = {}, const Init& init = {}) {
  detail::FamilyBuilder<Scalar, Unit> builder(data, trainer, options);
  const std::vector<Index> sizes = detail::planned_sizes(options);
  for (const Index& size : sizes) {
    Init start = init;
    if (starts == Starts::unrelated) start.seed = detail::derive_seed(init.seed, size);
    Network network = builder.fresh(size, start);
    const Report report =
        builder.train(network, detail::iterations_for(options, &size == &sizes.back()));
    if (!builder.record(network, report.initial_mse, report.mse, report.iterations)) break;
  }
  return std::move(builder.family);
}

}  // namespace accrete
