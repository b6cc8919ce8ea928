#pragma once

// Runs a trainer until a rule stops it, and keeps the best weights.

#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "accrete/core/stopwatch.hpp"
#include "accrete/train/options.hpp"
#include "accrete/train/trainer.hpp"

namespace accrete::detail {

/// A run that blows up takes many iterations to overflow, and patience often runs out first. At
/// more than twice its starting cost it has not levelled off, whatever else that looks like.
inline bool has_diverged(double cost, double starting_cost) { return cost > 2 * starting_cost; }

/// The one training loop. It owns stopping, validation, callbacks and the best weights so far.
class TrainingLoop {
 public:
  TrainingLoop(const Network& start, const Rows& rows, const AnyTrainer& trainer,
               const TrainOptions& options, Precision precision,
               const LossTable& loss = loss_table<SquaredError>)
      : options_(options), point_{start.weights} {
    const Stopwatch clock;
    rows->team().together([&] { detail::check(options_); });
    detail::require(all_finite(start.weights), "the network's weights hold a NaN or an infinity");
    Problem problem{.architecture = start.architecture,
                    .rows = rows,
                    .loss = &loss,
                    .precision = precision,
                    .threads = options_.threads};
    if (options_.validation.rows) {
      detail::check_match(start.architecture, *options_.validation.rows, "validation data");
      Problem held_out = problem;
      held_out.rows = options_.validation.rows;
      validation_ = std::make_unique<Objective>(held_out);
    }
    problem.penalty = Penalty(start.architecture, options_.decay);
    problem.frozen = detail::frozen_weights(start.architecture, options_.frozen_units);
    objective_ = std::make_unique<Objective>(problem);
    point_.cost = objective_->cost(point_.weights);
    detail::require(is_finite(point_.cost),
                    "the error overflows at the starting weights: scale the data down");
    state_ = trainer.start(*objective_);
    result_ = best_ = start_ = {point_, validate()};
    report_.initial_mse = loss_of(point_);
    report_.seconds = clock.seconds();
  }

  /// Takes up to `iterations` more iterations; the options' limits count over all calls.
  void run(Index iterations) {
    const Stopwatch clock;
    const double before = report_.seconds;
    const auto observe = [&](double validation_loss) {
      report_.seconds = before + clock.seconds();
      review(validation_loss);
    };
    if (!started_) {
      started_ = true;
      observe(best_.validation_loss);
    }
    for (; iterations > 0 && !finished_; --iterations) {
      if (const std::optional<double> validation_loss = iterate()) observe(*validation_loss);
    }
    settle();
    report_.seconds = before + clock.seconds();
  }

  void run() { run(options_.iteration_limit()); }

  bool finished() const { return finished_; }
  const Report& report() const { return report_; }
  /// The best weights, and their cost on the problem as it was given.
  const Point& result() const { return result_.point; }

 private:
  struct Candidate {
    Point point;
    double validation_loss = 0;
  };

  double loss_of(const Point& point) const {
    return std::max(0.0, point.cost - objective_->problem().penalty.evaluate(point.weights));
  }

  double validate() { return validation_ ? validation_->cost(point_.weights) : 0; }

  void stop(Stop reason) {
    finished_ = true;
    report_.stop = reason;
  }

  /// One step. Returns the validation loss, or nothing if the run ends here.
  std::optional<double> iterate() {
    const double old_cost = point_.cost;
    const Vector old_weights = options_.step_tolerance > 0 ? point_.weights : Vector();
    if (!state_.step(point_)) {
      stop(Stop::converged);
      return {};
    }
    ++report_.iterations;
    if (!is_finite(point_.cost) || !is_finite(dot(point_.weights, point_.weights))) {
      stop(Stop::diverged);
      return {};
    }
    bool small_change = std::abs(point_.cost - old_cost) < options_.cost_tolerance * old_cost;
    if (options_.step_tolerance > 0) {
      const Vector change = point_.weights - old_weights;
      small_change |= std::sqrt(dot(change, change)) <
                      options_.step_tolerance * std::sqrt(dot(point_.weights, point_.weights));
    }
    small_changes_ = small_change ? small_changes_ + 1 : 0;

    const double validation_loss = validate();
    const bool better = validation_ ? improves(validation_loss, best_.validation_loss)
                                    : point_.cost < best_.point.cost;
    if (better) {
      best_.point = point_;
      best_.validation_loss = validation_loss;
      best_iteration_ = report_.iterations;
    }
    return validation_loss;
  }

  /// Records an iteration and decides whether to stop.
  void review(double validation_loss) {
    Progress progress{report_.iterations, report_.seconds, loss_of(point_)};
    if (validation_) progress.validation_mse = validation_loss;
    if (options_.keep_history) report_.history.push_back(progress);

    // Clocks and callbacks can differ between ranks; all else is the same on each.
    const Team& team = objective_->problem().rows->team();
    bool cancel = false;
    team.together(
        [&] { cancel = options_.callback && options_.callback(progress) == Verdict::stop; });
    double votes[] = {cancel ? 1.0 : 0.0, progress.seconds >= options_.max_seconds ? 1.0 : 0.0};
    team.sum(votes, 2);

    if (votes[0] > 0) return stop(Stop::cancelled);
    if (progress.mse <= options_.target_mse) return stop(Stop::target_reached);
    const bool diverged = detail::has_diverged(point_.cost, start_.point.cost);
    if (validation_ && report_.iterations - best_iteration_ >= options_.patience)
      return stop(diverged ? Stop::diverged : Stop::validation);
    if (small_changes_ >= options_.patience)
      return stop(diverged ? Stop::diverged : Stop::small_change);
    if (report_.iterations >= options_.iteration_limit()) return stop(Stop::iteration_limit);
    if (votes[1] > 0) stop(Stop::time_limit);
  }

  /// A trainer may work in other coordinates or another precision, so the best point's cost is
  /// taken again. It must also beat the start there.
  void settle() {
    if (best_iteration_ != settled_iteration_) {
      settled_iteration_ = best_iteration_;
      result_ = best_;
      result_.point.cost = objective_->cost(best_.point.weights);
      if (!improves(result_.point.cost, validation_ ? huge : start_.point.cost)) result_ = start_;
    }
    report_.mse = loss_of(result_.point);
    if (validation_) report_.validation_mse = result_.validation_loss;
  }

  TrainOptions options_;
  std::unique_ptr<Objective> objective_;  ///< at a fixed address: the state points to it
  std::unique_ptr<Objective> validation_;
  AnyState state_;
  Point point_;
  Candidate start_;
  Candidate best_;
  Candidate result_;
  Index best_iteration_ = 0;
  Index settled_iteration_ = 0;
  Index small_changes_ = 0;
  bool started_ = false;
  bool finished_ = false;
  Report report_;
};

/// Trains a network in place.
inline Report train_network(Network& network, const Rows& rows, const AnyTrainer& trainer,
                            const TrainOptions& options, Precision precision,
                            const LossTable& loss = loss_table<SquaredError>) {
  TrainingLoop loop(network, rows, trainer, options, precision, loss);
  loop.run();
  network.weights = loop.result().weights;
  return loop.report();
}

}  // namespace accrete::detail
