#pragma once

// Registers as Eigen's fixed-size arrays, for compilers that have no vector types.

#include <algorithm>
#include <utility>

#include "accrete/core/types.hpp"

namespace accrete::detail {

/// The counterpart of `VectorRegisters`, as wide as Eigen's own vectors in this build.
struct ArrayRegisters {
  static constexpr int bytes = (std::max)(16, EIGEN_MAX_STATIC_ALIGN_BYTES);

  template <class T>
  struct Of {
    using Register = Eigen::Array<T, bytes / sizeof(T), 1>;
  };

  template <class R, class T>
  ACCRETE_INLINE static void fill(R& to, T value) {
    to.setConstant(value);
  }
  template <class R, class T>
  ACCRETE_INLINE static void load(R& to, const T* from) {
    to = R::Map(from);
  }
  template <class R, class T>
  ACCRETE_INLINE static void store(const R& from, T* to) {
    R::Map(to) = from;
  }
  template <class R>
  ACCRETE_INLINE static void add_product(R& sum, const R& a, const R& b) {
    sum += a * b;
  }
  template <class R>
  ACCRETE_INLINE static void lower(R& a, const R& limit) {
    a = (a.min)(limit);
  }
  template <class R>
  ACCRETE_INLINE static void raise(R& a, const R& limit) {
    a = (a.max)(limit);
  }
  template <class R>
  ACCRETE_INLINE static void take_root(R& a) {
    a = a.sqrt();
  }
  template <int Lanes, class R>
  ACCRETE_INLINE static auto sum(const R& a) {
    return a.sum();
  }
  template <class P>
  static void transpose(P* square) {
    for (Index i = 0; i < P::lanes; ++i) {
      for (Index j = 0; j < i; ++j) std::swap(square[i].value[j], square[j].value[i]);
    }
  }
};

}  // namespace accrete::detail
