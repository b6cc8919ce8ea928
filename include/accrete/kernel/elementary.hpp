#pragma once

// exp and log of a pack, to within a few roundings.

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "accrete/core/types.hpp"

namespace accrete::detail {

#ifdef ACCRETE_VECTOR_TYPES

/// Both split a number into a power of two, which is a matter of bits, and a rest near 1, where a
/// short series will do.
template <class P>
class Elementary {
 public:
  /// exp(x) = 2^k·exp(r), with r = x − k·log 2 for the nearest whole k.
  ACCRETE_INLINE static P exp(const P& x) {
    constexpr double limit = (bias - 1) * std::numbers::ln2;
    const P held = clamp(x, -limit, limit);
    // Added to `shift`, a number has its whole part in the lowest bits but eight. To cut those off
    // is a rounding that -ffast-math cannot undo.
    constexpr T shift = unit_spacing / 256 + bias;
    P k = mad(held, std::numbers::log2e, shift + 0.5);
    const Bits whole = Bits(k.value) >> 8;
    k.value = Register(whole << 8);
    k = k - shift;
    const P r = mad(k, -ln2_tail, mad(k, -ln2_head, held));
    P power;
    power.value = Register(whole << fraction_bits);
    const P rest = series<exp_terms>(r, [](int n) { return 1 / factorial(n); });
    return mended(rest * power, x, held, [](T number) { return std::exp(number); });
  }

  /// log(2^k·m) = k·log 2 + 2·atanh(f), with √½ ≤ m < √2 and f = (m − 1)/(m + 1).
  ACCRETE_INLINE static P log(const P& x) {
    const P held = clamp(x, (Limits::min)(), (Limits::max)());
    const Bits one = Bits(P(1).value);
    const Bits biased =
        (Bits(held.value) + one - Bits(P(std::numbers::sqrt2 / 2).value)) >> fraction_bits;
    P m;
    m.value = Register(Bits(held.value) + one - (biased << fraction_bits));
    P k = unit_spacing;
    k.value = Register(Bits(k.value) | biased);
    k = k - (unit_spacing + bias);
    const P f = (m - 1) / (m + 1);
    const P rest = f * series<log_terms>(f * f, [](int n) { return 2.0 / (2 * n + 1); });
    return mended(mad(k, std::numbers::ln2, rest), x, held,
                  [](T number) { return std::log(number); });
  }

 private:
  using T = typename P::Scalar;
  using Limits = std::numeric_limits<T>;
  static constexpr bool single = std::same_as<T, float>;
  using Word = std::conditional_t<single, std::uint32_t, std::uint64_t>;
  using Register = typename P::Register;
  using Bits = typename P::Set::template Of<Word>::Register;

  /// With so many terms, what a series leaves out is below a rounding.
  static constexpr int exp_terms = single ? 8 : 14;
  static constexpr int log_terms = single ? 5 : 10;

  static constexpr int fraction_bits = Limits::digits - 1;
  static constexpr int bias = Limits::max_exponent - 1;
  /// From here to its double, the numbers are 1 apart.
  static constexpr T unit_spacing = Word{1} << fraction_bits;
  /// log 2 in two parts, the first so short that its product with k is exact.
  static constexpr double ln2_head = 0x1.62ep-1;
  static constexpr double ln2_tail = 3.194618494530941723212145817657e-5;

  static constexpr double factorial(int n) { return n == 0 ? 1 : n * factorial(n - 1); }

  /// Σ coefficient(n)·xⁿ
  template <int Terms, int First = 0, class Coefficient>
  ACCRETE_INLINE static P series(const P& x, Coefficient coefficient) {
    constexpr double first = Coefficient{}(First);
    if constexpr (First + 1 == Terms) {
      return first;
    } else {
      return mad(series<Terms, First + 1>(x, coefficient), x, first);
    }
  }

  /// Leaves what was out of range, such as 0, infinity and NaN, to the standard library.
  template <class Exact>
  ACCRETE_INLINE static P mended(P result, const P& x, const P& held, Exact exact) {
    if (abs(x - held).sum() == 0) return result;
    for (int i = 0; i < P::lanes; ++i) {
      if (x.value[i] != held.value[i]) result.value[i] = exact(x.value[i]);
    }
    return result;
  }
};

#else

template <class P>
struct Elementary {
  static P exp(P x) {
    for (auto& number : x.value) number = std::exp(number);
    return x;
  }
  static P log(P x) {
    for (auto& number : x.value) number = std::log(number);
    return x;
  }
};

#endif

}  // namespace accrete::detail
