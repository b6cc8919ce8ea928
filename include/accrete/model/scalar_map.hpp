#pragma once

// The maps between users' numbers and the networks'. Each formula stands here once, and serves
// doubles, SIMD packs, C text and ONNX nodes alike.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "accrete/kernel/algebra.hpp"

namespace accrete {

/// Where an input is seen through several, the last of them is named as its scale.
enum class Curve : std::uint8_t { identity, asinh, log, exp, root, square, sinh, sine };

namespace detail {

struct CurveFacts {
  Curve curve;
  std::string_view name;
  /// The curve that undoes it.
  Curve inverse;
  /// A target's noise is even under it if its variance grows with this power of the value.
  int noise_power = 0;
  /// As a target's scale: the least value that it takes, and the end of the values that it accepts
  /// from 0 on. Without such an end they are taken over their largest.
  double floor = -huge;
  double domain_end = huge;
};

inline constexpr std::array<CurveFacts, 8> all_curves{
    {{Curve::identity, "identity", Curve::identity},
     {Curve::asinh, "asinh", Curve::sinh},
     {Curve::log, "log", Curve::exp, 2},
     {Curve::exp, "exp", Curve::log},
     {Curve::root, "root", Curve::square, 1, 0},
     {Curve::square, "square", Curve::root},
     {Curve::sinh, "sinh", Curve::asinh},
     {Curve::sine, "sine", Curve::identity}}};  // for inputs alone, as nothing undoes it

constexpr const CurveFacts& facts_of(Curve curve) { return all_curves[static_cast<int>(curve)]; }
static_assert(std::all_of(all_curves.begin(), all_curves.end(),
                          [](const CurveFacts& facts) { return &facts_of(facts.curve) == &facts; }),
              "all_curves must follow the order of Curve");

template <class Set>
ACCRETE_INLINE Pack<double, Set> asinh(const Pack<double, Set>& z) {
  const auto size = abs(z);
  return log(size + sqrt(mad(z, z, 1))) * z / greater(size, 1e-300);
}

template <class Set>
ACCRETE_INLINE Pack<double, Set> sin(const Pack<double, Set>& z) {
  std::array<double, Pack<double, Set>::lanes> numbers;
  z.store(numbers.data());
  for (double& number : numbers) number = std::sin(number);
  return Pack<double, Set>::load(numbers.data());
}

/// The curve at z. Every kind of number has + − * /, these functions, and whole constants.
template <class Number>
ACCRETE_INLINE Number curve_value(Curve curve, const Number& z) {
  using detail::asinh, detail::sin, std::asinh, std::exp, std::log, std::sin, std::sqrt;
  switch (curve) {
    case Curve::asinh:
      return asinh(z);
    case Curve::log:
      return log(z);
    case Curve::exp:
      return exp(z);
    case Curve::root:
      return sqrt(z);
    case Curve::square:
      return z * z;
    case Curve::sinh:
      return (exp(z) - exp(Number(0) - z)) / Number(2);
    case Curve::sine:
      return sin(z);
    case Curve::identity:
      break;
  }
  return z;
}

template <class Number>
Number curve_slope(Curve curve, const Number& z) {
  using std::cos, std::exp, std::sqrt;
  const Number one(1);
  switch (curve) {
    case Curve::asinh:
      return one / sqrt(one + z * z);
    case Curve::log:
      return one / z;
    case Curve::exp:
      return exp(z);
    case Curve::root:
      return one / (sqrt(z) + sqrt(z));
    case Curve::square:
      return z + z;
    case Curve::sinh:
      return (exp(z) + exp(Number(0) - z)) / Number(2);
    case Curve::sine:
      return cos(z);
    case Curve::identity:
      break;
  }
  return Number(1);
}

}  // namespace detail

constexpr std::string_view name_of(Curve curve) { return detail::facts_of(curve).name; }

/// x ↦ (curve(z) − offset)·scale, with z = (clamp(x, low, high) − centre)·gain.
struct ScalarMap {
  double low = -huge;
  double high = huge;
  double centre = 0;
  double gain = 1;
  Curve curve = Curve::identity;
  double offset = 0;
  double scale = 1;

  /// For a double or a pack of them.
  template <class Number>
  ACCRETE_INLINE Number operator()(const Number& x) const noexcept {
    using std::clamp;
    const Number z = (clamp(x, Number(low), Number(high)) - centre) * gain;
    return (detail::curve_value(curve, z) - offset) * scale;
  }

  bool is_straight() const noexcept { return curve == Curve::identity; }

  /// 0 where x is missing or held.
  double slope(double x) const noexcept {
    if (is_nan(x) || x < low || x > high) return 0;
    return gain * scale * detail::curve_slope(curve, (x - centre) * gain);
  }

  /// Of a map that rises between its ends. That of a constant map is constant too.
  ScalarMap inverse() const {
    return {.low = low == -huge ? low : (*this)(low),
            .high = high == huge ? high : (*this)(high),
            .centre = -offset * scale,
            .gain = detail::ratio(1, scale),
            .curve = detail::facts_of(curve).inverse,
            .offset = -centre * gain,
            .scale = detail::ratio(1, gain)};
  }

  bool operator==(const ScalarMap&) const = default;
};

}  // namespace accrete
