#pragma once

// The quasi-Newton iteration, for any form of the inverse Hessian.

#include <cmath>
#include <memory>
#include <utility>

#include "accrete/trainers/detail/line_search.hpp"

namespace accrete::detail {

/// What a quasi-Newton method has learnt about the curvature.
class InverseHessian {
 public:
  virtual ~InverseHessian() = default;
  /// H ← scale·I
  virtual void reset(double scale) = 0;
  /// −H·g
  virtual Vector downhill(const Vector& gradient) = 0;
  /// Learns from the step factor·direction, and replaces the direction by the next.
  virtual void update(double factor, const Vector& old_gradient, const Vector& gradient,
                      Vector& direction) = 0;
};

/// Line searches along −H·g. Where one fails, H starts afresh.
class QuasiNewton {
 public:
  QuasiNewton(Objective& objective, std::unique_ptr<InverseHessian> inverse)
      : descent_(objective), inverse_(std::move(inverse)) {}

  bool step(Point& point) {
    descent_.begin(point);
    if (direction_.size() != 0 && advance(point)) return true;
    // Steepest descent: at most a unit step, or as far as would halve a cost that fell straight.
    const double energy = dot(descent_.gradient(), descent_.gradient());
    inverse_->reset(std::min(ratio(point.cost / 2, energy), ratio(1, std::sqrt(energy))));
    direction_ = inverse_->downhill(descent_.gradient());
    return advance(point);
  }

  /// Carries on from another point, or on another objective, with what it has learnt.
  void resume(Objective& objective, Point& point) {
    descent_ = Descent(objective);
    descent_.begin(point);
    if (direction_.size() != 0) direction_ = inverse_->downhill(descent_.gradient());
  }

 private:
  bool advance(Point& point) {
    const double factor = wolfe_search(descent_, point, direction_);
    if (factor == 0) return false;
    inverse_->update(factor, descent_.trial_gradient(), descent_.gradient(), direction_);
    return true;
  }

  Descent descent_;
  std::unique_ptr<InverseHessian> inverse_;
  Vector direction_;
};

}  // namespace accrete::detail
