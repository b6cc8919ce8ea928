#pragma once

// Registers of any width on any processor, as the vector types of GCC and Clang.

#include <type_traits>
#include <utility>

#include "accrete/core/types.hpp"

#ifdef ACCRETE_VECTOR_TYPES
namespace accrete::detail {

/// What a `Pack` needs beyond + − * /. Registers go by reference, because functions that were
/// compiled for different instructions disagree on how to pass one by value.
template <int Bytes>
struct VectorRegisters {
  static constexpr int bytes = Bytes;

  template <class T>
  struct Of {
    using Register [[gnu::vector_size(Bytes)]] = T;
  };

  template <class R, class T>
  ACCRETE_INLINE static void fill(R& to, T value) {
    to = value - R{};
  }
  template <class R, class T>
  ACCRETE_INLINE static void load(R& to, const T* from) {
    to = reinterpret_cast<const Unaligned<R>*>(from)->numbers;
  }
  template <class R, class T>
  ACCRETE_INLINE static void store(const R& from, T* to) {
    reinterpret_cast<Unaligned<R>*>(to)->numbers = from;
  }
  template <class R>
  ACCRETE_INLINE static void add_product(R& sum, const R& a, const R& b) {
    sum = a * b + sum;
  }
  template <class R>
  ACCRETE_INLINE static void lower(R& a, const R& limit) {
    a = limit < a ? limit : a;
  }
  template <class R>
  ACCRETE_INLINE static void raise(R& a, const R& limit) {
    a = a < limit ? limit : a;
  }
  /// Vector types have no root.
  template <class R>
  ACCRETE_INLINE static void take_root(R& a) {
    using T = std::remove_cvref_t<decltype(a[0])>;
    Eigen::Array<T, Bytes / sizeof(T), 1> numbers;
    store(a, numbers.data());
    numbers = numbers.sqrt();
    load(a, numbers.data());
  }

  /// Folds the upper half of the lanes onto the lower, and so on down to one.
  template <int Lanes, class R>
  ACCRETE_INLINE static auto sum(const R& a) {
    if constexpr (Lanes == 2) {
      return a[0] + a[1];
    } else {
      return sum_of_halves(a, std::make_integer_sequence<int, Lanes / 2>{});
    }
  }

  /// A square is transposed by log₂(lanes) perfect shuffles. Shuffles are cheapest within 16 bytes,
  /// so the squares of that size are transposed first, and then change places.
  template <class P>
  ACCRETE_INLINE static void transpose(P* square) {
    constexpr int small = 16 / sizeof(typename P::Scalar);
    ACCRETE_UNROLL
    for (int first = 0; first < P::lanes; first += small) shuffle<1, small>(square + first);
    ACCRETE_UNROLL
    for (int first = 0; first < small; ++first) shuffle<small, P::lanes>(square + first);
  }

 private:
  template <class R>
  struct [[gnu::packed, gnu::may_alias]] Unaligned {
    R numbers;
  };

  template <class R, int... Lane>
  ACCRETE_INLINE static auto sum_of_halves(const R& a, std::integer_sequence<int, Lane...>) {
    constexpr int half = sizeof...(Lane);
    return sum<half>(__builtin_shufflevector(a, a, Lane...) +
                     __builtin_shufflevector(a, a, (half + Lane)...));
  }

  /// Transposes pieces of `Piece` lanes within each `Span` lanes, among every `Piece`th row.
  template <int Piece, int Span, class P>
  ACCRETE_INLINE static void shuffle(P* rows) {
    constexpr Index count = Span / Piece;
    constexpr std::make_integer_sequence<int, P::lanes> lanes;
    ACCRETE_UNROLL
    for (Index round = 1; round < count; round *= 2) {
      P next[count];
      ACCRETE_UNROLL
      for (Index i = 0; i < count / 2; ++i) {
        const P& a = rows[i * Piece];
        const P& b = rows[(i + count / 2) * Piece];
        interleave<Piece, Span, 0>(next[2 * i].value, a.value, b.value, lanes);
        interleave<Piece, Span, Span / 2>(next[2 * i + 1].value, a.value, b.value, lanes);
      }
      ACCRETE_UNROLL
      for (Index i = 0; i < count; ++i) rows[i * Piece] = next[i];
    }
  }

  /// In each span, takes pieces from a and b in turn, from lane `First` of the span on.
  template <int Piece, int Span, int First, class R, int... Lane>
  ACCRETE_INLINE static void interleave(R& to, const R& a, const R& b,
                                        std::integer_sequence<int, Lane...>) {
    constexpr auto source = [](int lane) {
      const int piece = lane % Span / Piece;
      const int start = lane - lane % Span + First + (piece % 2 == 0 ? 0 : int{sizeof...(Lane)});
      return start + piece / 2 * Piece + lane % Piece;
    };
    to = __builtin_shufflevector(a, b, source(Lane)...);
  }
};

}  // namespace accrete::detail
#endif
