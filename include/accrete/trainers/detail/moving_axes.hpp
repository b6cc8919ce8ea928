#pragma once

// The principal axes of a stream of vectors, followed as it drifts.

#include <algorithm>
#include <cmath>

#include "accrete/kernel/cholesky.hpp"

namespace accrete::detail {

/// The eigenvectors of C = Σ x·xᵀ, in which earlier vectors fade. They start as the plain axes.
class MovingAxes {
 public:
  explicit MovingAxes(Index size) : sums_(size, size), rows_(size, size), columns_(size, size) {
    for (Index i = 0; i < size; ++i) rows_.view()(i, i) = columns_.view()(i, i) = 1;
  }

  /// Q, with an axis in each row, and its transpose.
  Panel<const float> rows() const { return rows_.view(); }
  Panel<const float> columns() const { return columns_.view(); }

  /// C ← memory·C + XᵀX, for an X with a vector in each row.
  void observe(Panel<const float> x, double memory) {
    scale(sums_.view(), static_cast<float>(memory));
    multiply(sums_.view(), x.transposed(), x, Update::add);
  }

  /// One round of orthogonal iteration: Q ← Q·C, with its rows made orthonormal in turn. Each axis
  /// keeps its place and its sign.
  void update() {
    Buffer<float> turned(sums_.rows(), sums_.rows());
    multiply(turned.view(), rows(), sums_.view());
    const double largest = as_matrix(sums_.view()).diagonal().maxCoeff();
    if (!is_finite(largest) || largest == 0) return;
    Buffer<double> axes(sums_.rows(), sums_.rows());
    as_matrix(axes.view()) = as_matrix(turned.view()).cast<double>() / largest +
                             least_share * as_matrix(rows()).cast<double>();
    // With A·Aᵀ = RᵀR, the rows of R⁻ᵀ·A are those of Gram and Schmidt.
    Buffer<double> transposed(axes.rows(), axes.rows());
    transpose<double>(axes.view(), transposed.view());
    Buffer<double> gram(axes.rows(), axes.rows());
    update_upper(gram.view(), transposed.view(), Update::assign);
    const Cholesky factor(gram.view());
    if (factor.rank() < factor.size()) return;
    factor.forward(axes.view());
    as_matrix(rows_.view()) = as_matrix(axes.view()).cast<float>();
    transpose<float>(rows_.view(), columns_.view());
  }

 private:
  /// Added to C's eigenvalues, as a share of its largest entry. An axis along which there is
  /// nothing but float's rounding then stays as it is.
  static constexpr double least_share = 1e-4;

  Buffer<float> sums_;
  Buffer<float> rows_;
  Buffer<float> columns_;
};

}  // namespace accrete::detail
