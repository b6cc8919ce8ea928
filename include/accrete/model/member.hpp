#pragma once

#include <memory>
#include <optional>
#include <string>

#include "accrete/init/make_mlp.hpp"
#include "accrete/net/fold.hpp"
#include "accrete/sizing/evidence_descent.hpp"
#include "accrete/trainers/adam.hpp"
#include "accrete/trainers/staged_descent.hpp"

namespace accrete::detail {

/// How to make one network of a committee.
struct Recipe {
  enum class Method {
    evidence,     ///< Bayesian regularisation
    fixed_decay,  ///< quasi-Newton steps to a minimum
    adam,
  };

  Method method = Method::evidence;
  Architecture architecture;
  Index steps = 0;
  /// Unless the evidence sets it: the penalty on the sum of the losses.
  double decay = 0;
  /// Train on decorrelated features, where the prior suits signals that lie in small differences.
  bool decorrelate = false;
  Index batch = 128;

  /// The cost of training on this many rows.
  double work(Index rows) const {
    const auto count = static_cast<double>(steps);
    if (method == Method::adam)
      return count * (static_cast<double>(std::min(batch, rows)) * work::gradient(architecture) +
                      2.5 * static_cast<double>(architecture.size()) + 500);
    return count * work::quasi_newton(architecture, rows) *
           (method == Method::evidence ? 1 + 0.85 / 1 : 1);
  }

  std::string describe() const {
    std::string text = accrete::describe(architecture);
    text += method == Method::evidence
                ? ", Bayesian regularisation"
                : concat(method == Method::adam ? ", Adam" : "", ", weight decay ", decay);
    return decorrelate ? text + ", decorrelated inputs" : text;
  }
};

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
  Member(Recipe how, std::uint64_t seed, const Network& start) : Member(std::move(how), seed) {
    descent_.emplace(start);
  }

  /// Takes a share of the recipe's steps. Later calls refine the result, on other rows perhaps.
  void train(const TrainingSet& set, double share, FunctionRef<bool()> proceed) {
    const auto monitor = [&](double loss) {
      history.push_back(loss);
      return proceed();
    };
    const Rows& rows = recipe.decorrelate ? set.decorrelated : set.plain;
    whitening_ = recipe.decorrelate ? set.whitening : nullptr;
    const bool first = !descent_;
    if (first) descent_.emplace(start(rows));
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
    if (recipe.method == Recipe::Method::fixed_decay)
      problem.rows = head(rows, cache_rows<float>(*rows));
    Objective objective(std::move(problem));
    recipe.method == Recipe::Method::adam ? run_adam(objective, steps, first, monitor)
                                          : run_to_minimum(objective, steps, monitor);
  }

  /// From the encoding's features to the outputs.
  Network network() const {
    return whitening_ != nullptr ? fold(descent_->network, *whitening_) : descent_->network;
  }

  /// What the evidence says: the effective number of weights, and the training MSE.
  double determined() const { return descent_->determined; }
  double training_mse() const { return descent_->mse; }

  Recipe recipe;
  /// The training loss after each run of steps.
  std::vector<double> history;

 private:
  Network start(const Rows& rows) const {
    const bool rectified = recipe.architecture.activation().high == huge;
    Network network =
        make_network(recipe.architecture, head(rows, 512),
                     NetControl{.mean = 0,
                                .deviation = rectified ? 2 : 0.5,
                                .seed = seed_,
                                .threads = 1});
    Random random(derive_seed(seed_, 1));
    for (Index l = 0; l < network.architecture.depth(); ++l) {
      const Layer& layer = network.architecture.layer(l);
      for (Index j = 0; j < layer.units; ++j)
        layer.threshold(network.weights.data(), j) +=
            (rectified ? 1 : 0.5) * random.normal();
    }
    return network;
  }

  void run_adam(Objective& objective, Index steps, bool first, Monitor monitor) {
    const Adam settings{.rate = 0.02 * (first ? 1 : 0.5),
                        .batch = recipe.batch,
                        .seed = derive_seed(seed_, first ? 2 : 3)};
    Adam::State adam(settings, objective);
    const Index run = std::clamp<Index>(steps / 20, 1, 500);
    for (Index done = 0; done < steps; done += run) {
      if (!monitor(adam.run(descent_->network.weights, std::min(run, steps - done), steps))) break;
    }
  }

  void run_to_minimum(Objective& objective, Index steps, Monitor monitor) {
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
  std::optional<EvidenceDescent> descent_;  ///< holds the network, whatever the method
  const AffineMap* whitening_ = nullptr;
};

}  // namespace accrete::detail
