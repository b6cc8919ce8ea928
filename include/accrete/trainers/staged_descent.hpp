#pragma once

#include <cmath>
#include <deque>
#include <memory>
#include <optional>

#include "accrete/train/objectives.hpp"
#include "accrete/trainers/dense_inverse.hpp"
#include "accrete/trainers/lbfgs.hpp"
#include "accrete/trainers/levenberg_marquardt.hpp"

namespace accrete::detail {

/// A dense matrix takes far fewer steps, as long as it stays in the cache.
inline std::unique_ptr<InverseHessian> inverse_hessian_for(Index size, Precision precision) {
  if (size <= 2500) return dense_inverse(size, precision);
  return std::make_unique<RecentSteps>(20);
}

/// Runs down to one local minimum with the cheapest steps that still make progress: quasi-Newton
/// steps in float on a growing sample, then on all rows, and where float's rounding stops them,
/// Levenberg-Marquardt in double.
class StagedDescent {
 public:
  enum class Outcome { falling, stalled };

  explicit StagedDescent(Objectives& objectives)
      : objectives_(&objectives),
        size_(objectives.problem().architecture.size()),
        sample_rows_(4 * size_ + 128) {}

  /// Starts again from `point`, forgetting the curvature. A problem that has needed careful
  /// steps will need them again: its weights are large and nearly cancel.
  void restart(Point& point) {
    point.cost =
        objectives_->all(careful_ ? Precision::full : Precision::single).cost(point.weights);
    if (careful_) return start_careful();
    costs_.clear();
    cheap_.emplace(objectives_->sample(Precision::single),
                   inverse_hessian_for(size_, Precision::single));
    resume_ = true;
  }

  /// Takes a few steps, and leaves in `point` the cost over all rows. It also counts as stalled
  /// when it falls too slowly to catch up with a `rival` cost.
  Outcome advance(Point& point, double rival) {
    if (!careful_ && sampling()) {
      sample_steps(point);
      return Outcome::falling;
    }
    const bool moved =
        careful_ ? take_steps(*careful_, point, (steps_per_call() + 1) / 2) : cheap_steps(point);
    const Index window = careful_ ? 4 : size_ / (4 * steps_per_call()) + 2;
    costs_.push_back(point.cost);
    if (std::ssize(costs_) > window) costs_.pop_front();
    const double fall = std::log(ratio(costs_.front(), point.cost));
    const double gap = point.cost > rival ? std::log(point.cost / rival) : 0;
    if (moved && (std::ssize(costs_) < window || fall > std::max(tolerance, gap / 5)))
      return Outcome::falling;

    const bool held_back_by_float = !careful_ && (!moved || point.cost < 1e-4);
    if (!held_back_by_float || gap > 0.2 || objectives_->problem().precision == Precision::single)
      return Outcome::stalled;
    start_careful();
    return Outcome::falling;
  }

  /// A smaller relative fall over a window of steps is a stall.
  static constexpr double tolerance = 0.003;

 private:
  bool sampling() const {
    return 2 * sample_rows_ <= objectives_->rows() &&
           sample_rows_ <= objectives_->capacity(Precision::single);
  }

  /// Enough steps that the loop around them costs nothing.
  Index steps_per_call() const {
    return std::clamp<Index>((Index{1} << 24) / (size_ * objectives_->rows()), 1, 10);
  }

  /// The sample doubles once less than half of its gain carries over to all the rows.
  void sample_steps(Point& point) {
    Objective& sample = objectives_->sample(Precision::single);
    const double before = point.cost;
    sample.use_rows({0, local_share(*sample.problem().rows, sample_rows_)});
    cheap_->resume(sample, point);
    const double sample_before = point.cost;
    take_steps(*cheap_, point, std::clamp<Index>(4 * objectives_->rows() / sample_rows_, 20, 100));
    const double sample_gain = std::log(sample_before / point.cost);
    sample.use_all_rows();
    point.cost = objectives_->all(Precision::single).cost(point.weights);
    if (!improves(0.5 * sample_gain, std::log(before / point.cost)) || sample_gain < tolerance)
      sample_rows_ *= 2;
    resume_ = true;
  }

  bool cheap_steps(Point& point) {
    if (std::exchange(resume_, false)) cheap_->resume(objectives_->all(Precision::single), point);
    return take_steps(*cheap_, point, steps_per_call());
  }

  void start_careful() {
    costs_.clear();
    const Architecture& net = objectives_->problem().architecture;
    Objective& objective = objectives_->all(Precision::full);
    if (objectives_->problem().loss->quadratic && GaussNewton::bytes(net) < 64e6) {
      const RowSource& rows = *objective.problem().rows;
      const bool spread_out = objectives_->rows() <= objectives_->capacity(Precision::full);
      careful_.emplace(LevenbergMarquardt::State(
          1e-6, objective,
          spread_out ? local_share(rows, std::max<Index>(8 * size_, 512)) : rows.rows()));
    } else {
      careful_.emplace(QuasiNewton(objective, inverse_hessian_for(size_, Precision::full)));
    }
  }

  Objectives* objectives_;
  Index size_;
  Index sample_rows_;
  std::optional<QuasiNewton> cheap_;
  std::optional<AnyState> careful_;
  bool resume_ = true;
  std::deque<double> costs_;
};

}  // namespace accrete::detail
