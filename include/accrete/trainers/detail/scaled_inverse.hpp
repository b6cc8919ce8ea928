#pragma once

// An inverse Hessian that starts from what the opening has learnt of the curvature.

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "accrete/trainers/detail/quasi_newton.hpp"
#include "accrete/trainers/detail/soap.hpp"

namespace accrete::detail {

/// H = Mᵀ·H′·M, where M takes a gradient to the layers' even coordinates, and H′ is learnt there.
class ScaledInverse final : public InverseHessian {
 public:
  ScaledInverse(std::vector<SoapLayer> layers, std::unique_ptr<InverseHessian> inner)
      : layers_(std::move(layers)), inner_(std::move(inner)) {}

  /// The first step will have the slope that it would have with H = scale·I.
  void reset(double scale) override { wanted_scale_ = scale; }

  Vector downhill(const Vector& gradient) override {
    const Vector even = to_even(gradient);
    if (wanted_scale_)
      inner_->reset(*wanted_scale_ * ratio(dot(gradient, gradient), dot(even, even)));
    wanted_scale_.reset();
    direction_ = inner_->downhill(even);
    return from_even(direction_);
  }

  void update(double factor, const Vector& old_gradient, const Vector& gradient,
              Vector& direction) override {
    inner_->update(factor, to_even(old_gradient), to_even(gradient), direction_);
    direction = from_even(direction_);
  }

 private:
  Vector to_even(Vector gradient) {
    for (SoapLayer& layer : layers_) layer.to_even(gradient);
    return gradient;
  }
  Vector from_even(Vector direction) {
    for (SoapLayer& layer : layers_) layer.from_even(direction);
    return direction;
  }

  std::vector<SoapLayer> layers_;
  std::unique_ptr<InverseHessian> inner_;
  std::optional<double> wanted_scale_;
  Vector direction_;  ///< in the even coordinates
};

}  // namespace accrete::detail
