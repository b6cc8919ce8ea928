#pragma once

#include <memory>
#include <string>

#include "accrete/core/pointers.hpp"
#include "accrete/fit/candidates/recipe.hpp"
#include "accrete/init/make_mlp.hpp"
#include "accrete/net/fold.hpp"
#include "accrete/sizing/evidence_descent.hpp"
#include "accrete/trainers/adam.hpp"
#include "accrete/trainers/detail/staged_descent.hpp"

namespace accrete::detail {

/// Encoded training rows, ready for members to share across threads.
struct TrainingSet {
  Rows plain;
  const LossTable* loss = nullptr;
  /// If a recipe needs them: the same rows through `whitening`.
  Rows decorrelated = {};
  const AffineMap* whitening = nullptr;
  int threads = 0;
};

/// One network in training.
class Member {
 public:
  using Monitor = EvidenceDescent::Monitor;

  Member(Recipe how, std::uint64_t seed) : recipe(std::move(how)), seed_(seed) {}

  /// Carries on from a trained network.
  ACCRETE_LAZY Member(Recipe how, std::uint64_t seed, const Network& start)
      : Member(std::move(how), seed) {
    descent_ = Owned(new EvidenceDescent(start));
  }

  /// Takes a share of the recipe's steps. Later calls refine the result, on other rows perhaps.
  ACCRETE_LAZY void train(const TrainingSet& set, double share, FunctionRef<bool()> proceed) {
    const auto monitor = [&](double loss) {
      history.push_back(loss);
      return proceed();
    };
    Rows rows = recipe.decorrelate ? set.decorrelated : set.plain;
    if (recipe.method != Recipe::Method::adam && rows->all_rows() > Recipe::most_batch_rows)
      rows = cached<float>(head(rows, Recipe::most_batch_rows));
    whitening_ = recipe.decorrelate ? set.whitening : nullptr;
    const bool first = !descent_;
    if (first) descent_ = Owned(new EvidenceDescent(start(rows)));
    const auto steps = static_cast<Index>(std::ceil(share * static_cast<double>(recipe.steps)));
    Problem problem{.architecture = recipe.architecture,
                    .rows = rows,
                    .loss = set.loss,
                    .precision = Precision::single,
                    .threads = set.threads};
    if (recipe.method == Recipe::Method::evidence)
      return descent_->run(std::move(problem), steps, monitor);

    const double values = problem.divisor(static_cast<double>(rows->all_rows()));
    problem.penalty = Penalty(recipe.architecture, {.all = recipe.decay / values});
    Objective objective(problem);
    recipe.method == Recipe::Method::adam ? run_adam(objective, steps, first, monitor)
                                          : run_to_minimum(objective, steps, monitor);
  }

  /// From the encoding's features to the outputs.
  ACCRETE_LAZY Network network() const {
    return whitening_ != nullptr ? fold(descent_->network, *whitening_) : descent_->network;
  }

  Recipe recipe;
  /// The training loss after each run of steps.
  std::vector<double> history;

 private:
  /// Net control, with the thresholds scattered so that the units do not all bend at the centre.
  ACCRETE_LAZY Network start(const Rows& rows) const {
    Network network = make_network(
        recipe.architecture, head(rows, 512),
        NetControl{.mean = 0, .deviation = recipe.steepness, .seed = seed_, .threads = 1});
    // Output weights that cancel between twins would no longer do so.
    fill(network.architecture.output().unit_part(network.weights.data()), 0);
    Random random(derive_seed(seed_, 1));
    for (Index l = 0; l < network.architecture.depth(); ++l) {
      const Layer& layer = network.architecture.layer(l);
      for (Index j = 0; j < layer.units; ++j)
        layer.threshold(network.weights.data(), j) += 0.7 * recipe.steepness * random.normal();
    }
    return network;
  }

  ACCRETE_LAZY void run_adam(Objective& objective, Index steps, bool first, Monitor monitor) {
    const Adam settings{.rate = recipe.rate() * (first ? 1 : 0.5),
                        .batch = Recipe::batch,
                        .seed = derive_seed(seed_, first ? 2 : 3)};
    Adam::State adam(settings, objective);
    const Index run = std::clamp<Index>(steps / 20, 1, 500);
    for (Index done = 0; done < steps; done += run) {
      if (!monitor(adam.run(descent_->network.weights, std::min(run, steps - done), steps))) break;
    }
  }

  ACCRETE_LAZY void run_to_minimum(Objective& objective, Index steps, Monitor monitor) {
    QuasiNewton descent(objective,
                        inverse_hessian_for(recipe.architecture.size(), Precision::single));
    Point point{descent_->network.weights};
    for (bool moving = true; moving && steps > 0; steps -= 20) {
      const double before = point.cost;
      moving = take_steps(descent, point, std::min<Index>(steps, 20));
      moving = monitor(point.cost) && moving && point.cost < 0.9999 * before;
    }
    descent_->network.weights = point.weights;
  }

  std::uint64_t seed_;
  Owned<EvidenceDescent> descent_;  ///< holds the network, whatever the method
  const AffineMap* whitening_ = nullptr;
};

}  // namespace accrete::detail
