#pragma once

// The hidden units' functions, and what a user's own must provide.

#include <array>
#include <string_view>

#include "accrete/kernel/panel.hpp"

namespace accrete {

/// An activation f maps packs: `value(n)` is h = f(n), `slope(h)` is f′(n) from h alone, and
/// `inverse(h)` is n. Its values lie between `low` and `high`. It runs with the processor's
/// widest instructions if these take a `Pack<T, Set>` of any set. To train on derivatives it also
/// needs `bend(h)`, the derivative of `slope` by h, which is f″/f′.
template <class A>
concept Activation = requires(Pack<float> single, Pack<double> pack) {
  { A::name } -> std::convertible_to<std::string_view>;
  { A::high - A::low } -> std::convertible_to<double>;
  { A::value(single) + A::slope(single) } -> std::same_as<Pack<float>>;
  { A::value(pack) + A::slope(pack) + A::inverse(pack) } -> std::same_as<Pack<double>>;
};

namespace detail {

/// tanh to within a few roundings, in under twenty operations and with no exponential: Lambert's
/// continued fraction gives tanh(n/2^k) = p/q, and each of k doublings takes that to
/// 2pq/(p² + q²). The doublings also damp the fraction's error where the argument is large.
template <Real T>
struct TanhFraction {
  static constexpr bool single = std::same_as<T, float>;
  static constexpr int doublings = single ? 1 : 2;
  static constexpr int order = single ? 6 : 9;
  /// Beyond this tanh rounds to ±1.
  static constexpr double limit = single ? 9 : 19;

  /// The coefficients of n⁰, n¹, n², …: the odd ones make p and the even ones q. They are those of
  /// the Padé approximant to exp(2u), with u = n/2^k.
  static constexpr std::array<double, order + 1> coefficients = [] {
    std::array<double, order + 1> c{1};
    for (int i = 0; i < order; ++i) {
      c[i + 1] = c[i] * 2 * (order - i) / ((2 * order - i) * (i + 1) * (1 << doublings));
    }
    return c;
  }();

  template <class P>
  ACCRETE_INLINE static P value(P n) {
    n = clamp(n, -limit, limit);
    const P square = n * n;
    P p = horner<1>(square) * n;
    P q = horner<0>(square);
    ACCRETE_UNROLL
    for (int k = 0; k < doublings; ++k) {
      const P twice = (p + p) * q;
      q = mad(p, p, q * q);
      p = twice;
    }
    return p / q;
  }

 private:
  template <int First, class P>
  ACCRETE_INLINE static P horner(P square) {
    constexpr double coefficient = coefficients[First];
    if constexpr (First + 2 > order) {
      return coefficient;
    } else {
      return mad(horner<First + 2>(square), square, coefficient);
    }
  }
};

}  // namespace detail

struct Tanh {
  static constexpr std::string_view name = "tanh";
  static constexpr double low = -1;
  static constexpr double high = 1;

  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> value(Pack<T, Set> n) {
    return detail::TanhFraction<T>::value(n);
  }
  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> slope(Pack<T, Set> h) {
    return 1 - h * h;
  }
  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> bend(Pack<T, Set> h) {
    return -2 * h;
  }
  template <class Set>
  ACCRETE_INLINE static Pack<double, Set> inverse(Pack<double, Set> h) {
    return 0.5 * log((1 + h) / (1 - h));
  }
};

/// tanh(n/2)
struct Bipolar {
  static constexpr std::string_view name = "bipolar";
  static constexpr double low = -1;
  static constexpr double high = 1;

  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> value(Pack<T, Set> n) {
    return Tanh::value(0.5 * n);
  }
  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> slope(Pack<T, Set> h) {
    return 0.5 * Tanh::slope(h);
  }
  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> bend(Pack<T, Set> h) {
    return 0 - h;
  }
  template <class Set>
  ACCRETE_INLINE static Pack<double, Set> inverse(Pack<double, Set> h) {
    return 2 * Tanh::inverse(h);
  }
};

/// 1/(1 + exp(−n))
struct Logistic {
  static constexpr std::string_view name = "logistic";
  static constexpr double low = 0;
  static constexpr double high = 1;

  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> value(Pack<T, Set> n) {
    return mad(Bipolar::value(n), 0.5, 0.5);
  }
  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> slope(Pack<T, Set> h) {
    return h * (1 - h);
  }
  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> bend(Pack<T, Set> h) {
    return 1 - 2 * h;
  }
  template <class Set>
  ACCRETE_INLINE static Pack<double, Set> inverse(Pack<double, Set> h) {
    return log(h / (1 - h));
  }
};

/// (n + √(n² + 4))/2, a smooth rectifier.
struct Squareplus {
  static constexpr std::string_view name = "squareplus";
  static constexpr double low = 0;
  static constexpr double high = huge;

  /// Far below zero the two terms cancel, so the error there is a rounding of n, not of the value.
  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> value(Pack<T, Set> n) {
    const Pack<T, Set> size = abs(n);
    const Pack<T, Set> held = lesser(size, limit);
    return mad(n, 0.5, 0.5 * greater(size, sqrt(mad(held, held, 4))));
  }
  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> slope(Pack<T, Set> h) {
    h = lesser(h, limit);
    return h * h / mad(h, h, 1);
  }
  template <Real T, class Set>
  ACCRETE_INLINE static Pack<T, Set> bend(Pack<T, Set> h) {
    h = lesser(h, limit);
    return 2 * h / mad(h, h, 1) / mad(h, h, 1);
  }
  template <class Set>
  ACCRETE_INLINE static Pack<double, Set> inverse(Pack<double, Set> h) {
    return h - 1 / h;
  }

  /// Its square is still a float, and beyond it f is within 10⁻¹⁸ of max(n, 0).
  static constexpr double limit = 1e18;
};

}  // namespace accrete
