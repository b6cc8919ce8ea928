#pragma once

// The inverse Hessian of limited-memory BFGS.

#include <memory>
#include <utility>
#include <vector>

#include "accrete/trainers/detail/quasi_newton.hpp"

namespace accrete::detail {

/// The inverse Hessian as the latest steps and changes of gradient (Nocedal's two loops).
class RecentSteps final : public InverseHessian {
 public:
  explicit RecentSteps(Index length) : length_(length) {}

  void reset(double scale) override {
    pairs_.clear();
    scale_ = scale;
  }

  void update(double factor, const Vector& old_gradient, const Vector& gradient,
              Vector& direction) override {
    Pair latest{factor * direction, gradient - old_gradient};
    latest.curvature = dot(latest.step, latest.change);
    if (latest.curvature > 0) {
      scale_ = latest.curvature / dot(latest.change, latest.change);
      if (std::ssize(pairs_) == length_) pairs_.erase(pairs_.begin());
      pairs_.push_back(std::move(latest));
    }
    direction = downhill(gradient);
  }

  Vector downhill(const Vector& gradient) override {
    Vector rest = gradient;
    for (Index k = std::ssize(pairs_) - 1; k >= 0; --k) {
      Pair& pair = pairs_[k];
      pair.share = dot(pair.step, rest) / pair.curvature;
      rest -= pair.share * pair.change;
    }
    Vector direction = -scale_ * rest;
    for (const Pair& pair : pairs_) {
      direction -= (pair.share + dot(pair.change, direction) / pair.curvature) * pair.step;
    }
    return direction;
  }

 private:
  struct Pair {
    Vector step;           ///< s
    Vector change;         ///< y, of the gradient
    double curvature = 0;  ///< sᵀy
    double share = 0;      ///< α, from the first loop to the second
  };

  Index length_;
  std::vector<Pair> pairs_;  ///< the oldest first; they take memory only as steps are made
  double scale_ = 1;
};

inline std::unique_ptr<InverseHessian> recent_steps(Index length) {
  return std::make_unique<RecentSteps>(length);
}

}  // namespace accrete::detail
