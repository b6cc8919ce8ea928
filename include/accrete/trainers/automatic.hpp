#pragma once

// The default trainer: an opening on minibatches, a staged descent, then basin hopping.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "accrete/train/train.hpp"
#include "accrete/trainers/detail/basin_hopping.hpp"
#include "accrete/trainers/detail/opening.hpp"
#include "accrete/trainers/detail/staged_descent.hpp"

namespace accrete {

/// The default trainer. On whitened inputs it opens with minibatches where there are many rows,
/// runs down to a minimum with the cheapest steps that still help, and then looks for better minima
/// by replacing or softening units. It reports the best point so far, so the cost never rises. An
/// iteration is a few steps of the method in use.
struct Automatic {
  /// It ends after this many tries in a row to find a better minimum have failed.
  Index escapes = 500;
  std::uint64_t seed = 1;

  class State;
  WhitenedState start(Objective& objective) const;
};

class Automatic::State {
 public:
  /// The problem should be well scaled.
  State(const Automatic& settings, Problem problem)
      : settings_(settings),
        objectives_(std::make_unique<detail::Objectives>(std::move(problem))),
        descent_(*objectives_),
        hopping_(objectives_->problem(), settings.seed) {}

  bool step(Point& best) {
    if (finished_) return false;
    if (current_.weights.size() == 0) begin(best);
    auto outcome = Outcome::falling;
    if (opening_) {
      open();
    } else {
      outcome = descent_.advance(current_, detail::acceptable_cost(hopping_.record()));
    }
    if (detail::improves(current_.cost, best.cost)) best = current_;
    if (outcome == Outcome::stalled) finished_ = !hop();
    return true;
  }

 private:
  using Outcome = detail::StagedDescent::Outcome;

  void begin(const Point& start) {
    current_ = start;
    if (detail::opens_with_batches(objectives_->problem(), start)) {
      opening_ =
          std::make_unique<detail::Opening>(objectives_->sample(Precision::single),
                                            objectives_->rows(), start.weights, settings_.seed);
    } else {
      descent_.restart(current_);
    }
  }

  void open() {
    if (opening_->advance(current_.weights)) {
      current_.cost = objectives_->all(Precision::single).cost(current_.weights);
    } else {
      descent_.take_over(current_, *opening_);
      opening_.reset();
    }
  }

  /// Hops solve for the output weights, so they need squared error, and units to change.
  bool worth_hopping() const {
    const Problem& problem = objectives_->problem();
    if (!problem.loss->quadratic || problem.architecture.depth() == 0) return false;
    const bool has_base = hopping_.record() < huge;
    return has_base && hopping_.record() >= detail::exact_fit &&
           hopping_.failures() < settings_.escapes;
  }

  /// Sets off from a minimum in search of another. Returns false if there is no point in that.
  bool hop() {
    hopping_.arrive(is_finite(current_.cost) ? current_ : Point{});
    if (!worth_hopping()) return false;
    Problem sample = objectives_->sample(Precision::single).problem();
    sample.rows = detail::head(sample.rows, detail::automatic_tuning.hopping.sample_rows);
    current_.weights = hopping_.leave(sample);
    if (current_.weights.size() == 0) return false;
    descent_.restart(current_);
    return true;
  }

  Automatic settings_;
  /// At a fixed address: the opening and the descent point to it.
  std::unique_ptr<detail::Objectives> objectives_;
  std::unique_ptr<detail::Opening> opening_;
  detail::StagedDescent descent_;
  detail::BasinHopping hopping_;
  Point current_;
  bool finished_ = false;
};

inline WhitenedState Automatic::start(Objective& objective) const {
  detail::require(escapes >= 0, "Automatic's escapes must be 0 or more, not ", escapes);
  detail::Whitening whitening(objective.problem(), detail::affordable_ridge(objective.problem()));
  detail::AnyState state(State(*this, whitening.problem()));
  return {std::move(whitening), std::move(state)};
}

template <Real Scalar, Activation Unit>
Report train(Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data,
             const TrainOptions& options = {}) {
  return train(net, data, Automatic{}, options);
}

}  // namespace accrete
