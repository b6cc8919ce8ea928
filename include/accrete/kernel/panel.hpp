#pragma once

// Strided views of matrices, padded memory for them, and element-wise kernels.

#include <algorithm>
#include <type_traits>

#include "accrete/kernel/pack.hpp"

namespace accrete {

/// A matrix in borrowed memory. SIMD kernels run along its rows in whole packs, so the operands
/// that they read or write that way need step 1 and room up to the next pack, as in a Buffer.
template <class T>
struct Panel {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index stride = 0;  ///< between rows
  Index step = 1;    ///< between columns

  T* operator[](Index row) const { return data + row * stride; }
  T& operator()(Index row, Index col) const { return data[row * stride + col * step]; }

  Panel slice(Index first, Index count) const {
    return {(*this)[first], count, cols, stride, step};
  }
  Panel row(Index index) const { return slice(index, 1); }
  Panel columns(Index first, Index count) const {
    return {data + first * step, rows, count, stride, step};
  }
  Panel transposed() const { return {data, cols, rows, step, stride}; }
  /// The first row, `count` times over.
  Panel repeated(Index count) const { return {data, count, cols, 0, step}; }

  operator Panel<const T>() const { return {data, rows, cols, stride, step}; }
};

namespace detail {

/// A read-only operand. It takes its scalar type from the other arguments.
template <class T>
using Operand = std::type_identity_t<Panel<const T>>;

template <class T>
Panel<T> panel(T* data, Index rows, Index cols) {
  return {data, rows, cols, cols};
}
inline Panel<double> panel(Matrix& m) { return panel(m.data(), m.rows(), m.cols()); }
inline Panel<const double> panel(const Matrix& m) { return panel(m.data(), m.rows(), m.cols()); }

/// A panel with step 1, for Eigen's coefficient-wise expressions.
template <class T>
auto as_matrix(Panel<T> m) {
  using Plain = MatrixOf<std::remove_const_t<T>>;
  using Viewed = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
  eigen_assert(m.step == 1);
  return Eigen::Map<Viewed, Eigen::Unaligned, Eigen::OuterStride<>>(m.data, m.rows, m.cols,
                                                                    m.stride);
}

/// The columns of `m` from the start of the pack that holds column `first`.
template <Real T>
Panel<T> from_column(Panel<T> m, Index first) {
  first -= first % Pack<T>::lanes;
  return m.columns(first, m.cols - first);
}

/// Zeroed, aligned memory for a panel, each row padded to whole packs.
template <Real T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Index rows, Index cols) : rows_(rows), cols_(cols), stride_(detail::padded<T>(cols)) {
    // Rows a power of two apart would compete for the same cache sets.
    if (stride_ * sizeof(T) % 512 == 0) stride_ += 64 / sizeof(T);
    memory_.resize(rows * stride_);
    clear();
  }

  void clear() { std::fill_n(memory_.data(), memory_.size(), T{0}); }
  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Panel<T> view() { return {memory_.data(), rows_, cols_, stride_}; }
  Panel<const T> view() const { return {memory_.data(), rows_, cols_, stride_}; }

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  Index stride_ = 0;
  VectorOf<T> memory_;
};

/// out = f(inputs...), a pack at a time.
template <Real T, class Function, class... Inputs>
ACCRETE_INLINE void map(Panel<T> out, Function f, Inputs... inputs) {
  for (Index r = 0; r < out.rows; ++r) {
    for (Index c = 0; c < out.cols; c += Pack<T>::lanes) {
      Pack<T>(f(Pack<T>::load(inputs[r] + c)...)).store(out[r] + c);
    }
  }
}

/// Element by element, for any strides and without touching the padding.
template <class From, class To>
void copy(const Panel<From>& from, const Panel<To>& to) {
  for (Index r = 0; r < from.rows; ++r) {
    for (Index c = 0; c < from.cols; ++c) to(r, c) = static_cast<To>(from(r, c));
  }
}

template <class T>
void fill(Panel<T> out, std::type_identity_t<T> value) {
  for (Index r = 0; r < out.rows; ++r) std::fill_n(out[r], out.cols, value);
}

/// out = a∘b. A `b` of one row multiplies every row of `a`.
template <Real T>
void multiply_elements(const Panel<T>& out, const Operand<T>& a, const Operand<T>& b) {
  map(
      out, [](Pack<T> x, Pack<T> y) { return x * y; }, a, b.rows == 1 ? b.repeated(a.rows) : b);
}

/// energies = Σ values², down each column.
template <Real T>
void column_energies(Operand<T> values, Panel<T> energies) {
  for (Index c = 0; c < energies.cols; c += Pack<T>::lanes) {
    Pack<T> sum = 0;
    for (Index r = 0; r < values.rows; ++r)
      sum = mad(Pack<T>::load(values[r] + c), Pack<T>::load(values[r] + c), sum);
    sum.store(energies.data + c);
  }
}

/// Σ a∘b over all elements, padding included.
template <Real T>
double sum_of_products(const Panel<const T>& a, const Operand<T>& b) {
  Pack<T> sum = 0;
  for (Index r = 0; r < a.rows; ++r) {
    for (Index c = 0; c < a.cols; c += Pack<T>::lanes) {
      sum = mad(Pack<T>::load(a[r] + c), Pack<T>::load(b[r] + c), sum);
    }
  }
  return sum.sum();
}

}  // namespace detail
}  // namespace accrete
