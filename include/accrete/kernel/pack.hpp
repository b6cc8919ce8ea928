#pragma once

// A SIMD register as a value type.

#include "accrete/core/types.hpp"

// GCC 12 raises false alarms in its own AVX-512 header.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wignored-attributes"
#endif

namespace accrete {

/// One SIMD register of the target. This is the only place that touches Eigen's packet layer,
/// which, unlike fixed-size arrays, fuses multiply-adds under any compiler.
template <Real T>
struct Pack {
  using Scalar = T;
  using Register = typename Eigen::internal::packet_traits<T>::type;
  static constexpr Index lanes = Eigen::internal::packet_traits<T>::size;

  Register value;

  Pack() = default;
  /// The same number in every lane.
  template <class Number>
  requires std::is_arithmetic_v<Number> ACCRETE_INLINE Pack(Number number)
      : value(Eigen::internal::pset1<Register>(static_cast<T>(number))) {}

  ACCRETE_INLINE static Pack load(const T* from) {
    return of(Eigen::internal::ploadu<Register>(from));
  }
  ACCRETE_INLINE void store(T* to) const { Eigen::internal::pstoreu(to, value); }
  ACCRETE_INLINE T sum() const { return Eigen::internal::predux(value); }

  ACCRETE_INLINE friend Pack operator+(Pack a, Pack b) {
    return of(Eigen::internal::padd(a.value, b.value));
  }
  ACCRETE_INLINE friend Pack operator-(Pack a, Pack b) {
    return of(Eigen::internal::psub(a.value, b.value));
  }
  ACCRETE_INLINE friend Pack operator*(Pack a, Pack b) {
    return of(Eigen::internal::pmul(a.value, b.value));
  }
  ACCRETE_INLINE friend Pack operator/(Pack a, Pack b) {
    return of(Eigen::internal::pdiv(a.value, b.value));
  }
  /// a·b + c
  ACCRETE_INLINE friend Pack mad(Pack a, Pack b, Pack c) {
    return of(Eigen::internal::pmadd(a.value, b.value, c.value));
  }
  ACCRETE_INLINE friend Pack lesser(Pack a, Pack b) {
    return of(Eigen::internal::pmin(a.value, b.value));
  }
  ACCRETE_INLINE friend Pack greater(Pack a, Pack b) {
    return of(Eigen::internal::pmax(a.value, b.value));
  }
  ACCRETE_INLINE friend Pack clamp(Pack a, Pack low, Pack high) {
    return lesser(greater(a, low), high);
  }
  ACCRETE_INLINE friend Pack abs(Pack a) { return of(Eigen::internal::pabs(a.value)); }
  ACCRETE_INLINE friend Pack sqrt(Pack a) { return of(Eigen::internal::psqrt(a.value)); }
  ACCRETE_OUTLINE ACCRETE_FLATTEN friend Pack exp(Pack a) {
    return of(Eigen::internal::pexp(a.value));
  }
  ACCRETE_OUTLINE ACCRETE_FLATTEN friend Pack log(Pack a) {
    return of(Eigen::internal::plog(a.value));
  }

  /// Transposes a square of `lanes` packs, from column `col` of the given rows to the first
  /// `count` rows of a matrix.
  ACCRETE_FLATTEN static void transpose(const T* const* rows, Index col, T* to, Index stride,
                                        Index count) {
    Eigen::internal::PacketBlock<Register, lanes> square;
    ACCRETE_UNROLL
    for (Index i = 0; i < lanes; ++i) square.packet[i] = load(rows[i] + col).value;
    Eigen::internal::ptranspose(square);
    ACCRETE_UNROLL
    for (Index i = 0; i < lanes; ++i) {
      if (i < count) of(square.packet[i]).store(to + i * stride);
    }
  }

 private:
  ACCRETE_INLINE static Pack of(Register bits) {
    Pack pack;
    pack.value = bits;
    return pack;
  }
};

namespace detail {

inline constexpr int vector_registers = EIGEN_ARCH_DEFAULT_NUMBER_OF_REGISTERS;

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

/// `count` rounded up to whole packs.
template <Real T>
constexpr Index padded(Index count) {
  return ceil_div(count, Pack<T>::lanes) * Pack<T>::lanes;
}

}  // namespace detail
}  // namespace accrete

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
