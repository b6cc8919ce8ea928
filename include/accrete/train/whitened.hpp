#pragma once

// Lets any trainer work on the whitened problem.

#include <memory>
#include <optional>

#include "accrete/data/subsets.hpp"
#include "accrete/objective/whitening.hpp"
#include "accrete/train/trainer.hpp"

namespace accrete {
namespace detail {

/// Keeps a problem's rows in the given precision, if they are few enough.
inline Problem with_cached_rows(Problem problem, Precision precision) {
  problem.precision = precision;
  problem.rows =
      precision == Precision::single ? cached<float>(problem.rows) : cached<double>(problem.rows);
  return problem;
}

}  // namespace detail

/// Runs another trainer on the whitened problem and reports in the original one.
class WhitenedState {
 public:
  struct Settings {
    /// See `InputWhitening::of`.
    double ridge = 0;
    /// Of the working copy; by default the problem's.
    std::optional<Precision> precision = {};
    /// Reorder the rows so that any run of them is a fair sample.
    bool spread_rows = false;
  };

  using Start = detail::FunctionRef<detail::AnyState(Objective&)>;

  /// For a state that works on one objective.
  WhitenedState(const Problem& problem, Settings settings, Start start)
      : whitening_(problem, settings.ridge) {
    Problem white = whitening_.problem();
    if (settings.spread_rows) white.rows = detail::spread(white.rows, white.rows->all_rows());
    const Precision precision = settings.precision.value_or(problem.precision);
    objective_ = std::make_unique<Objective>(detail::with_cached_rows(std::move(white), precision));
    state_ = start(*objective_);
  }

  /// For a state that has been given `whitening.problem()`.
  WhitenedState(detail::Whitening whitening, detail::AnyState state)
      : whitening_(std::move(whitening)), state_(std::move(state)) {}

  bool step(Point& point) {
    if (origin_.size() == 0) {
      origin_ = point.weights;
      white_origin_ = whitening_.whiten(origin_);
      white_ = {white_origin_, point.cost / whitening_.cost_scale()};
    }
    if (!state_.step(white_)) return false;
    point.weights = origin_ + whitening_.unwhiten_change(white_.weights - white_origin_);
    point.cost = white_.cost * whitening_.cost_scale();
    return true;
  }

 private:
  detail::Whitening whitening_;
  std::unique_ptr<Objective> objective_;
  detail::AnyState state_;
  Vector origin_;
  Vector white_origin_;
  Point white_;
};

namespace detail {

/// The ridge for a trainer that gains from whitening but does not need it. Decorrelating takes
/// N² operations a row: it is left out where that would dwarf the passes.
inline double affordable_ridge(const Problem& problem) {
  const Index inputs = problem.architecture.inputs();
  const Index passes = fits_cache<float>(*problem.rows) ? 32 : 2;
  return inputs * inputs <= passes * problem.architecture.size() ? 0 : 1;
}

}  // namespace detail
}  // namespace accrete
