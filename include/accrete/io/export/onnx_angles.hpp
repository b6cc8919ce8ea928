#pragma once

// The last stage of a periodic target as ONNX nodes.

#include <numbers>

#include "accrete/io/export/onnx_maps.hpp"

namespace accrete::detail {

/// As `Circle` has it. Each tensor has one column.
struct OnnxAngle {
  Circle circle;
  OnnxNumber c;
  OnnxNumber s;

  OnnxNumber value() const {
    const OnnxNumber angle = radians() * c.constant(circle.per_radian());
    return onnx_wrapped(angle, c.constant(circle.origin), c.constant(circle.period));
  }

  OnnxNumber half_width(const OnnxNumber& c_width, const OnnxNumber& s_width) const {
    const OnnxNumber of_c = s * c_width;
    const OnnxNumber of_s = c * s_width;
    const OnnxNumber across = sqrt(square_sum(of_c, of_s));
    const OnnxNumber radius = square_sum(c, s) + c.constant(Circle::least_square_radius);
    const OnnxNumber width = across / radius * c.constant(circle.widening * circle.per_radian());
    return width.with("Min", c.constant(circle.period)) / 2;
  }

 private:
  static OnnxNumber square_sum(const OnnxNumber& a, const OnnxNumber& b) {
    const OnnxNumber first = a * a;
    return first + b * b;
  }

  /// ONNX has no atan2, and ONNX Runtime has Atan in float only. So in double that is a first guess
  /// θ, and what it misses is tan(angle − θ), to within its cube.
  OnnxNumber radians() const {
    OnnxGraph& g = *c.graph;
    const OnnxNumber slope{&g, g.cast((s / c).tensor, OnnxGraph::float32)};
    const OnnxNumber in_right_half{&g, g.cast(slope.through("Atan").tensor, g.real())};
    const OnnxNumber is_left{&g, g.cast(c.with("Less", 0).tensor, g.real())};
    OnnxNumber guess = in_right_half + is_left * c.constant(std::numbers::pi);
    if (g.precision().single) return guess;
    const OnnxNumber sine = sin(guess);
    const OnnxNumber cosine = sin(guess + c.constant(std::numbers::pi / 2));
    const OnnxNumber forth = s * cosine;
    const OnnxNumber across = forth - c * sine;
    const OnnxNumber level = c * cosine;
    return guess + across / (level + s * sine);
  }
};

}  // namespace accrete::detail
