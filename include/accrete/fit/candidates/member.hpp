#pragma once

// One network in training, by whichever method its recipe names.

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/recipe.hpp"
#include "accrete/fit/candidates/reshape.hpp"
#include "accrete/fit/candidates/supervisor.hpp"
#include "accrete/fit/candidates/training_sets.hpp"
#include "accrete/init/initialisers.hpp"
#include "accrete/net/fold.hpp"
#include "accrete/sizing/evidence_descent.hpp"
#include "accrete/trainers/adam.hpp"
#include "accrete/trainers/detail/staged_descent.hpp"

namespace accrete::detail {

class Member {
 public:
  Member(Recipe how, std::uint64_t seed) : recipe(std::move(how)), seed_(seed) {}

  /// Carries on from a trained network.
  Member(Recipe how, const Network& start)
      : recipe(std::move(how)), descent_(std::make_unique<EvidenceDescent>(start)) {}

  /// Takes a share of the recipe's steps. Later calls refine the result, on other rows perhaps.
  void train(const TrainingSet& set, double share, Supervisor& supervisor) {
    const auto monitor = [&](double loss) {
      history.push_back(loss);
      return supervisor.proceed();
    };
    Rows rows = recipe.decorrelate ? set.decorrelated : set.plain;
    if (recipe.method != Recipe::Method::adam && rows->all_rows() > FitTuning::most_batch_rows)
      rows = cached<float>(head(rows, FitTuning::most_batch_rows));
    whitening_ = recipe.decorrelate ? set.whitening : nullptr;
    directions_ = set.directions;
    const bool first = !descent_;
    const Signs signs(recipe.architecture, set.trends);
    if (first) descent_ = std::make_unique<EvidenceDescent>(start(rows, signs));
    const auto steps = static_cast<Index>(std::ceil(share * static_cast<double>(recipe.steps)));
    Problem problem{.architecture = recipe.architecture,
                    .rows = rows,
                    .loss = set.loss,
                    .precision = Precision::single,
                    .threads = set.threads,
                    .signs = signs};
    if (recipe.method == Recipe::Method::evidence) {
      descent_->run(std::move(problem), steps, monitor, set.independent_share);
    } else {
      const double decay = recipe.decay / problem.divisor(set.independent_share *
                                                          static_cast<double>(rows->all_rows()));
      problem.penalty = recipe.method == Recipe::Method::anchored
                            ? Penalty::towards(weights(), decay)
                            : Penalty(recipe.architecture, {.all = decay});
      Objective objective(problem);
      weights() = signs.roots(weights());
      recipe.method == Recipe::Method::adam ? run_adam(objective, steps, first, monitor)
                                            : run_to_minimum(objective, steps, monitor);
      weights() = signs.weights(weights());
    }
    supervisor.count(share * recipe.work(set.plain->all_rows(), work::sweeps(*set.plain)));
  }

  /// From the view's features to the outputs.
  Network network() const {
    Network plain =
        whitening_ != nullptr ? fold(descent_->network, *whitening_) : descent_->network;
    if (directions_ == nullptr) return plain;
    return with_mixed_outputs(plain, *directions_, Vector::Zero(directions_->cols()));
  }

  Recipe recipe;
  /// The training loss after each run of steps.
  std::vector<double> history;

 private:
  using Monitor = EvidenceDescent::Monitor;

  Vector& weights() { return descent_->network.weights; }

  /// Net control, with the thresholds scattered so that the units do not all bend at the centre.
  /// The outputs start at 0, which is the targets' mean.
  Network start(const Rows& rows, const Signs& signs) const {
    Network network{recipe.architecture, Vector::Zero(recipe.architecture.size())};
    const NetControl control{.mean = 0, .deviation = recipe.steepness, .threads = 1};
    const Rows few = head(rows, 512);
    Random random(seed_);
    for (Index l = 0; l < network.architecture.depth(); ++l)
      control.set_units(network, {l, 0}, few, random);
    for (Index l = 0; l < network.architecture.depth(); ++l) {
      const Layer& layer = network.architecture.layer(l);
      for (Index j = 0; j < layer.units; ++j)
        layer.threshold(network.weights.data(), j) += 0.7 * recipe.steepness * random.normal();
    }
    signs.impose(network);
    return network;
  }

  /// A refinement goes at half the rate, so as not to undo what was learnt.
  void run_adam(Objective& objective, Index steps, bool first, Monitor monitor) {
    const Adam settings{.rate = recipe.rate() * (first ? 1 : 0.5),
                        .batch = Recipe::batch,
                        .seed = derive_seed(seed_, first ? 2 : 3)};
    Adam::State adam(settings, objective);
    const Index run = std::clamp<Index>(steps / 20, 1, 500);
    for (Index done = 0; done < steps; done += run) {
      if (!monitor(adam.run(weights(), std::min(run, steps - done), steps))) break;
    }
  }

  /// Until a run of steps gains under a ten-thousandth.
  void run_to_minimum(Objective& objective, Index steps, Monitor monitor) {
    constexpr Index run = 20;
    QuasiNewton descent(objective,
                        inverse_hessian_for(recipe.architecture.size(), Precision::single));
    Point point{weights()};
    for (bool moving = true; moving && steps > 0; steps -= run) {
      const double before = point.cost;
      moving = take_steps(descent, point, std::min(steps, run));
      moving = monitor(point.cost) && moving && point.cost < 0.9999 * before;
    }
    weights() = point.weights;
  }

  std::uint64_t seed_ = 1;
  std::unique_ptr<EvidenceDescent> descent_;  ///< holds the network, whatever the method
  const AffineMap* whitening_ = nullptr;
  const Matrix* directions_ = nullptr;
};

}  // namespace accrete::detail
