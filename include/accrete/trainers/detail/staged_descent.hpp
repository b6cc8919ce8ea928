#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "accrete/objective/work.hpp"
#include "accrete/train/objectives.hpp"
#include "accrete/trainers/detail/dense_inverse.hpp"
#include "accrete/trainers/lbfgs.hpp"
#include "accrete/trainers/levenberg_marquardt.hpp"

namespace accrete::detail {

/// A dense inverse Hessian takes far fewer steps, as long as it stays in the cache.
inline constexpr Index most_dense_weights = 2500;

inline std::unique_ptr<InverseHessian> inverse_hessian_for(Index size, Precision precision) {
  if (size <= most_dense_weights) return dense_inverse(size, precision);
  return recent_steps(20);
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
        sample_rows_(4 * size_ + 128),
        finish_(finish_for(objectives.problem())) {}

  /// Starts again from `point`, forgetting the curvature. A close fit that has needed careful
  /// steps will need them again: its weights are large and nearly cancel.
  void restart(Point& point) {
    const bool careful = careful_throughout() || (careful_ && costs_.back() <= 1e-3);
    point.cost =
        objectives_->all(careful ? Precision::full : Precision::single).cost(point.weights);
    if (careful) return start_careful(point.cost);
    careful_ = {};
    costs_.clear();
    cheap_ = std::make_unique<QuasiNewton>(objectives_->sample(Precision::single),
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
    const bool moved = careful_ ? take_steps(careful_, point, careful_steps_) : cheap_steps(point);
    const Index window =
        careful_ ? 2 + ceil_div(10, careful_steps_) : size_ / (4 * steps_per_call()) + 2;
    costs_.push_back(point.cost);
    if (std::ssize(costs_) > window) costs_.erase(costs_.begin());
    const double fall = std::log(ratio(costs_.front(), point.cost));
    const double gap = point.cost > rival ? std::log(point.cost / rival) : 0;
    if (moved && (std::ssize(costs_) < window ||
                  fall > std::max(least_fall(point.cost), gap / windows_to_catch_up())))
      return Outcome::falling;

    const bool held_back_by_float = !careful_ && (!moved || point.cost < close_fit);
    if (!held_back_by_float || gap > 0.1 || objectives_->problem().precision == Precision::single)
      return Outcome::stalled;
    start_careful(point.cost);
    return Outcome::falling;
  }

  /// A smaller relative fall over a window of steps is a stall.
  static constexpr double tolerance = 0.004;

 private:
  /// Below this cost float's rounding begins to tell.
  static constexpr double close_fit = 1e-4;

  /// The careful steps.
  enum class Finish { quasi_newton, levenberg_marquardt, interpolation };

  static Finish finish_for(const Problem& problem) {
    if (!problem.loss->quadratic || problem.precision == Precision::single)
      return Finish::quasi_newton;
    // Its work grows with the cube of the values, while other steps serve all outputs at once.
    if (Interpolation::can_solve(problem) && problem.has_few_values() && problem.values() <= 1024 &&
        problem.architecture.outputs() <= 3)
      return Finish::interpolation;
    // With more weights than values, quasi-Newton steps reach an exact fit sooner.
    return problem.values() >= problem.architecture.size() &&
                   GaussNewton::bytes(problem.architecture) <= 64e6
               ? Finish::levenberg_marquardt
               : Finish::quasi_newton;
  }

  /// Up to this many values a careful step costs only a dozen cheap ones, and gains as much. It
  /// also keeps the weights small.
  bool careful_throughout() const {
    const Problem& problem = objectives_->problem();
    return finish_ == Finish::interpolation && problem.values() <= 512 &&
           Interpolation::is_cheaper(problem);
  }

  /// Near an exact fit the cost falls slowly, but for a long time.
  double windows_to_catch_up() const {
    return finish_ == Finish::interpolation && careful_ ? 15 : 5;
  }

  /// In a close fit Levenberg-Marquardt finds better minima, so it takes over early.
  double least_fall(double cost) const {
    if (finish_ == Finish::quasi_newton) return tolerance;
    return careful_ ? 0.01 : cost < close_fit ? 0.15 : tolerance;
  }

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

  void start_careful(double cost) {
    costs_.clear();
    const Architecture& net = objectives_->problem().architecture;
    Objective& objective = objectives_->all(Precision::full);
    if (finish_ == Finish::interpolation) {
      careful_ = AnyState(Interpolation(objective.problem(), 0.01 * std::min(cost, 1.0)));
      return;
    }
    if (finish_ == Finish::quasi_newton) {
      careful_ = AnyState(QuasiNewton(objective, inverse_hessian_for(size_, Precision::full)));
      careful_steps_ = steps_per_call();
      return;
    }
    // A sample of the rows gives the curvature well enough.
    const bool spread_out = objectives_->rows() <= objectives_->capacity(Precision::full);
    const Index rows = spread_out ? std::min(objectives_->rows(), std::max<Index>(32 * size_, 512))
                                  : objectives_->rows();
    // The fewer values there are to a weight, the more the output weights need holding back.
    const double output_share = 1 / objective.problem().values_per_weight();
    careful_ =
        AnyState(LevenbergMarquardt::State(1e-3 * std::min(cost, 1.0), output_share, objective,
                                           local_share(*objective.problem().rows, rows)));
    careful_steps_ =
        std::clamp<Index>(static_cast<Index>(5e5 / work::gauss_newton(net, rows)), 1, 5);
  }

  Objectives* objectives_;
  Index size_;
  Index sample_rows_;
  Finish finish_;
  std::unique_ptr<QuasiNewton> cheap_;
  AnyState careful_;
  Index careful_steps_ = 1;
  bool resume_ = true;
  std::vector<double> costs_;
};

}  // namespace accrete::detail
