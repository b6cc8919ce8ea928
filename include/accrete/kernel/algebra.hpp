#pragma once

// Dot products and matrix products between passes. They stand in for Eigen's, whose rounding
// depends on alignment and on the thread count.

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/core/finite.hpp"
#include "accrete/kernel/tile.hpp"

namespace accrete::detail {

inline double dot(const double* a, const double* b, Index size) {
  return dispatch<double>([=]<class P>() ACCRETE_KERNEL {
    P even = 0;
    P odd = 0;
    Index i = 0;
    for (; i + 2 * P::lanes <= size; i += 2 * P::lanes) {
      even = mad(P::load(a + i), P::load(b + i), even);
      odd = mad(P::load(a + i + P::lanes), P::load(b + i + P::lanes), odd);
    }
    double sum = (even + odd).sum();
    for (; i < size; ++i) sum += a[i] * b[i];
    return sum;
  });
}

inline double dot(const Vector& a, const Vector& b) { return dot(a.data(), b.data(), a.size()); }

/// Summed in a fixed order, which Eigen's own mean is not.
inline double mean_of(const Vector& values) {
  return dot(values, Vector::Ones(values.size())) / static_cast<double>(values.size());
}

/// y += factor·x
inline void add_scaled(double* y, double factor, const double* x, Index size) {
  dispatch<double>([=]<class P>() ACCRETE_KERNEL {
    Index i = 0;
    for (; i + P::lanes <= size; i += P::lanes)
      mad(factor, P::load(x + i), P::load(y + i)).store(y + i);
    for (; i < size; ++i) y[i] += factor * x[i];
  });
}

inline void add_scaled(Vector& y, double factor, const Vector& x) {
  add_scaled(y.data(), factor, x.data(), y.size());
}

/// Compilers vectorise runs of a fixed length even at -O2.
template <class To, class From, class Function>
ACCRETE_INLINE void zip_runs(To* __restrict to, const From* __restrict from, Index size,
                             Function f) {
  constexpr Index run = 16;
  Index i = 0;
  for (; i + run <= size; i += run) {
    for (Index k = 0; k < run; ++k) f(to[i + k], from[i + k]);
  }
  for (; i < size; ++i) f(to[i], from[i]);
}

/// f(to[i], from[i]) for each i. The two must not overlap.
template <class To, class From, class Function>
void zip(To* to, const From* from, Index size, Function f) {
  dispatch<To>([=]<class>() ACCRETE_KERNEL { zip_runs(to, from, size, f); });
}

/// The same for panels with step 1.
template <class To, class From, class Function>
void zip_rows(const Panel<To>& to, const Panel<From>& from, Function f) {
  dispatch<To>([=]<class>() ACCRETE_KERNEL {
    for (Index r = 0; r < to.rows; ++r) zip_runs(to[r], from[r], to.cols, f);
  });
}

template <Real From, Real To>
void convert(const From* from, Index size, To* to) {
  if constexpr (std::is_same_v<From, To>) {
    std::copy_n(from, size, to);
  } else {
    zip(to, from, size, [](To& out, From in) { out = static_cast<To>(in); });
  }
}

template <Real From>
void add_to(double* total, const From* from, Index size) {
  detail::zip(total, from, size, [](double& out, From in) { out += in; });
}

inline Vector filled(Index size, double value) { return Vector::Constant(size, value); }
inline Vector zeros(Index size) { return Vector::Zero(size); }
inline Matrix zeros(Index rows, Index cols) { return Matrix::Zero(rows, cols); }

inline Matrix to_matrix(Panel<const double> from) {
  Matrix result(from.rows, from.cols);
  copy(from, panel(result));
  return result;
}

inline Buffer<double> to_buffer(Panel<const double> from) {
  Buffer<double> result(from.rows, from.cols);
  copy(from, result.view());
  return result;
}

/// A·B, for any strides.
inline Matrix product(Panel<const double> a, Panel<const double> b) {
  if (a.cols == 0) return zeros(a.rows, b.cols);
  Buffer<double> result(a.rows, b.cols);
  multiply(result.view(), a, to_buffer(b).view());
  return to_matrix(result.view());
}

inline Vector means_of_columns(const Matrix& matrix) {
  Vector sums = Vector::Zero(matrix.cols());
  for (Index r = 0; r < matrix.rows(); ++r) sums += matrix.row(r).transpose();
  return sums / static_cast<double>(matrix.rows());
}

inline Matrix columns_of(const Matrix& matrix, const std::vector<Index>& columns) {
  return matrix(Eigen::seqN(0, matrix.rows()), columns);
}

/// a/b, and 0 where b is 0: a zero denominator means no step.
inline double ratio(double a, double b) { return b == 0 ? 0 : a / b; }

template <Real T>
bool all_finite(const T* values, Index count) {
  return std::all_of(values, values + count, is_finite);
}

template <Real T>
bool all_finite(const VectorOf<T>& values) {
  return all_finite(values.data(), values.size());
}

template <Real To, Real From>
VectorOf<To> cast(const VectorOf<From>& from) {
  return from.template cast<To>();
}

}  // namespace accrete::detail
