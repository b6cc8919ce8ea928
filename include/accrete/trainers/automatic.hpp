#pragma once

#include <cmath>
#include <memory>

#include "accrete/train/train.hpp"
#include "accrete/trainers/adam.hpp"
#include "accrete/trainers/detail/escapes.hpp"
#include "accrete/trainers/detail/staged_descent.hpp"

namespace accrete {
namespace detail {

/// The cost of a network that has learnt nothing, on a whitened problem. For a user's loss no
/// formula gives it, so it is measured with the outputs held at their thresholds.
inline double untrained_cost(Objectives& objectives, Vector weights) {
  const Problem& problem = objectives.problem();
  if (problem.loss->quadratic) return 1;
  if (problem.loss->categorical) return std::log(problem.architecture.outputs());
  fill(problem.architecture.output().input_part(weights.data()), 0);
  fill(problem.architecture.output().unit_part(weights.data()), 0);
  return objectives.all(Precision::single).cost(weights);
}

}  // namespace detail

/// The default trainer. On whitened inputs it opens with Adam where there are many rows, runs down
/// to a minimum with the cheapest steps that still help, and then looks for better minima by
/// replacing or softening units. It reports the best point so far, so the cost never rises.
/// An iteration is a few steps of the method in use.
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
        hopper_(objectives_->problem(), settings.seed) {}

  bool step(Point& best) {
    if (finished_) return false;
    if (current_.weights.size() == 0) begin(best);
    bool stalled = false;
    if (opening_rows_ > 0) {
      open();
    } else {
      const double rival =
          hopper_.record() == huge ? huge : detail::Hopper::reach * hopper_.record();
      stalled = descent_.advance(current_, rival) == detail::StagedDescent::Outcome::stalled;
    }
    if (improves(current_.cost, best.cost)) best = current_;
    if (stalled) finished_ = !escape();
    return true;
  }

 private:
  static constexpr Index short_run = 700;  ///< steps of Adam

  const Problem& problem() const { return objectives_->problem(); }
  bool dense() const { return problem().architecture.size() <= detail::most_dense_weights; }

  /// Adam's large steps suit a network that has learnt nothing yet, and would wreck any other.
  void begin(const Point& start) {
    current_ = start;
    if (objectives_->rows() < 2048 ||
        start.cost < 0.9 * untrained_cost(*objectives_, start.weights))
      return descent_.restart(current_);
    // Without a dense matrix the quasi-Newton steps that follow have less to offer.
    const Index epochs = dense() ? 35 : 500;
    opening_rows_ = std::min(epochs * objectives_->rows(), Index{15'000'000});
  }

  /// Complete runs of Adam, each with twice the batch, so that a good point is at hand early.
  void open() {
    if (run_left_ == 0) start_run();
    // A long run is taken in parts, each long beside the pass over all rows that follows it.
    const Index steps = std::min(run_left_, std::max(short_run, 2 * objectives_->rows() / batch_));
    adam_->run(current_.weights, steps, run_length_);
    opening_rows_ -= steps * batch_;
    run_left_ -= steps;
    if (run_left_ == 0) batch_ *= 2;
    if (run_left_ == 0 && opening_rows_ < 250 * batch_) {
      opening_rows_ = 0;
      adam_ = {};
      descent_.restart(current_);
    } else {
      current_.cost = objectives_->all(Precision::single).cost(current_.weights);
    }
  }

  void start_run() {
    Index widest = 0;
    for (const Layer& layer : problem().architecture.layers())
      widest = std::max(widest, layer.fan_in());
    const double boldness = std::sqrt(std::min(4.0, static_cast<double>(batch_) / 256 + 0.5));
    const Adam settings{
        .rate = boldness * (dense() ? 0.0175 : 0.0125) * std::min(1.0, 10 / std::sqrt(widest)),
        .batch = batch_,
        .seed = derive_seed(settings_.seed, batch_)};
    adam_ = std::make_unique<Adam::State>(settings, objectives_->sample(Precision::single));
    run_left_ = run_length_ =
        std::min(dense() ? short_run : 4000, detail::ceil_div(opening_rows_, batch_));
  }

  /// Sets off from a minimum in search of another. Returns false if there is no point in that.
  bool escape() {
    if (!is_finite(current_.cost) && hopper_.record() == huge) return false;
    hopper_.arrive(is_finite(current_.cost) ? current_ : Point{}, detail::StagedDescent::tolerance);
    const bool exact = hopper_.record() < detail::exact_fit;
    if (exact || hopper_.failures() >= settings_.escapes || !problem().loss->quadratic ||
        problem().architecture.depth() == 0)
      return false;
    Problem sample = objectives_->sample(Precision::single).problem();
    sample.rows = head(sample.rows, 4096);
    current_.weights = hopper_.leave(sample);
    if (current_.weights.size() == 0) return false;
    descent_.restart(current_);
    return true;
  }

  Automatic settings_;
  /// At a fixed address: the descent points to it.
  std::unique_ptr<detail::Objectives> objectives_;
  detail::StagedDescent descent_;
  detail::Hopper hopper_;
  Point current_;
  Index opening_rows_ = 0;  ///< that Adam has still to visit
  std::unique_ptr<Adam::State> adam_;
  Index batch_ = 256;
  Index run_length_ = 0;
  Index run_left_ = 0;
  bool finished_ = false;
};

inline WhitenedState Automatic::start(Objective& objective) const {
  detail::require(escapes >= 0, "Automatic's escapes must be 0 or more, not ", escapes);
  Whitening whitening(objective.problem(), affordable_ridge(objective.problem()));
  AnyState state(State(*this, whitening.problem()));
  return {std::move(whitening), std::move(state)};
}

template <Real Scalar, Activation Unit>
Report train(Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data,
             const TrainOptions& options = {}) {
  return train(net, data, Automatic{}, options);
}

}  // namespace accrete
