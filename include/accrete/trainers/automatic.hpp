#pragma once

#include <cmath>
#include <memory>

#include "accrete/train/train.hpp"
#include "accrete/trainers/adam.hpp"
#include "accrete/trainers/staged_descent.hpp"
#include "accrete/trainers/unit_replacement.hpp"

namespace accrete {

/// The default trainer. On whitened inputs it opens with Adam where there are many rows, runs down
/// to a minimum with the cheapest steps that still help, and then looks for a better one by
/// replacing the least useful units. It reports the best point so far, so the cost never rises.
/// An iteration is a few steps of the method in use.
struct Automatic {
  /// It ends after this many replacements in a row have brought nothing.
  Index escapes = 100;
  std::uint64_t seed = 1;

  class State;
  WhitenedState start(Objective& objective) const;
};

class Automatic::State {
 public:
  /// The problem should be well scaled.
  State(const Automatic& settings, Problem problem)
      : objectives_(std::make_unique<detail::Objectives>(std::move(problem))),
        descent_(*objectives_),
        random_(settings.seed),
        escapes_(settings.escapes) {}

  bool step(Point& best) {
    if (current_.weights.size() == 0) begin(best);
    if (opening_rows_ > 0) {
      open();
    } else if (finished_) {
      return false;
    } else if (descent_.advance(current_, minimum_) == detail::StagedDescent::Outcome::stalled) {
      publish(best);
      finished_ = !escape(best);
    }
    publish(best);
    return true;
  }

 private:
  const Problem& problem() const { return objectives_->problem(); }

  void publish(Point& best) const {
    if (improves(current_.cost, best.cost)) best = current_;
  }

  /// Adam's large steps suit a network that has learnt nothing yet, and would wreck any other.
  void begin(const Point& start) {
    current_ = start;
    const double outputs = static_cast<double>(problem().architecture.outputs());
    const double ignorance = problem().loss->quadratic ? 1 : std::log(outputs);
    if (start.cost > 0.9 * ignorance && objectives_->rows() >= 2048) {
      opening_rows_ = 35 * std::min(objectives_->rows(), objectives_->capacity(Precision::single));
    } else {
      descent_.restart(current_);
    }
  }

  /// Complete runs of Adam, each with twice the batch, so that a good point is at hand early.
  void open() {
    Index widest = 0;
    for (const Layer& layer : problem().architecture.layers())
      widest = std::max(widest, layer.fan_in());
    const Adam settings{
        .rate = std::min(0.025, 0.25 / std::sqrt(widest)), .batch = batch_, .seed = random_.bits()};
    const Index steps = std::min<Index>(1400, opening_rows_ / batch_ + 1);
    Adam::State(settings, objectives_->sample(Precision::single))
        .run(current_.weights, steps, steps);
    opening_rows_ -= steps * batch_;
    batch_ *= 2;
    if (opening_rows_ < 500 * batch_) {
      opening_rows_ = 0;
      descent_.restart(current_);
    } else {
      current_.cost = objectives_->all(Precision::single).cost(current_.weights);
    }
  }

  /// Goes back to the best point and replaces a unit; after each failure, the next least useful.
  bool escape(const Point& best) {
    failures_ = best.cost < (1 - detail::StagedDescent::tolerance) * minimum_ ? 0 : failures_ + 1;
    minimum_ = best.cost;
    if (failures_ >= escapes_ || !problem().loss->quadratic || problem().architecture.depth() == 0)
      return false;
    Problem sample = objectives_->sample(Precision::single).problem();
    sample.rows = head(sample.rows, 4096);
    const std::vector<Index> units = detail::units_by_usefulness(sample, best.weights);
    if (units.empty()) return false;
    const Index unit = units[static_cast<std::size_t>(failures_ % std::ssize(units))];
    current_.weights = detail::replace_unit(sample, best.weights, unit, random_);
    descent_.restart(current_);
    return true;
  }

  std::unique_ptr<detail::Objectives>
      objectives_;  ///< at a fixed address: the descent points to it
  detail::StagedDescent descent_;
  Random random_;
  Index escapes_;
  Point current_;
  Index opening_rows_ = 0;  ///< that Adam has still to visit
  Index batch_ = 128;
  double minimum_ = huge;  ///< the best so far
  Index failures_ = 0;
  bool finished_ = false;
};

inline WhitenedState Automatic::start(Objective& objective) const {
  detail::require(escapes >= 0, "Automatic's escapes must be 0 or more, not ", escapes);
  Whitening whitening(objective.problem(), affordable_ridge(objective.problem()));
  AnyState state(State(*this, whitening.problem()));
  return {std::move(whitening), std::move(state)};
}

template <Real Scalar, Activation Unit>
Report train(Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data, TrainOptions options = {}) {
  return train(net, data, Automatic{}, std::move(options));
}

}  // namespace accrete
