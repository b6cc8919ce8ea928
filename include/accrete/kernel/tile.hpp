#pragma once

// Matrix products on a tile of accumulators that fills the register file.

#include <algorithm>

#include "accrete/kernel/panel.hpp"

namespace accrete::detail {

enum class Update { assign, add, subtract };

inline constexpr int tile_rows = 6;
inline constexpr int tile_cols = vector_registers >= 32 ? 4 : 2;

/// Covers [first, end) with pieces of Size, then of about half that, and so on down to 1.
template <int Size, class Piece>
ACCRETE_INLINE void cover(Index first, Index end, const Piece& piece) {
  for (; first + Size <= end; first += Size) piece(std::integral_constant<int, Size>{}, first);
  if constexpr (Size > 1) cover<(Size + 1) / 2>(first, end, piece);
}

/// Rows × Cols packs of C = A·B: elements of A are broadcast against packs of B.
template <int Rows, int Cols, class T>
void product_tile(const Panel<T>& c, const Panel<const T>& a, const Panel<const T>& b, Index row,
                  Index col, Update update) {
  constexpr Index lanes = Pack<T>::lanes;
  Pack<T> sum[Rows][Cols];
  ACCRETE_UNROLL
  for (int i = 0; i < Rows; ++i) {
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) sum[i][j] = 0;
  }
  const T* left = a[row];
  const T* right = b.data + col;
  for (Index k = a.cols; k > 0; --k, left += a.step, right += b.stride) {
    Pack<T> packs[Cols];
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) packs[j] = Pack<T>::load(right + j * lanes);
    ACCRETE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const Pack<T> factor = left[i * a.stride];
      ACCRETE_UNROLL
      for (int j = 0; j < Cols; ++j) sum[i][j] = mad(factor, packs[j], sum[i][j]);
    }
  }
  const Pack<T> sign = update == Update::subtract ? -1 : 1;
  const Index stride = c.stride;
  T* out = c[row] + col;
  ACCRETE_UNROLL
  for (int i = 0; i < Rows; ++i, out += stride) {
    if (update != Update::assign) {
      ACCRETE_UNROLL
      for (int j = 0; j < Cols; ++j)
        sum[i][j] = mad(sign, sum[i][j], Pack<T>::load(out + j * lanes));
    }
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) sum[i][j].store(out + j * lanes);
  }
}

/// Rows × Cols entries of C += A·Bᵀ, each entry a pack of partial sums.
template <int Rows, int Cols, class T>
ACCRETE_OUTLINE void dot_tile(const Panel<T>& c, const Panel<const T>& a, const Panel<const T>& b,
                              Index row, Index col) {
  constexpr Index lanes = Pack<T>::lanes;
  const Index stride = c.stride;
  T* out = c[row] + col * lanes;
  Pack<T> sum[Rows][Cols];
  ACCRETE_UNROLL
  for (int i = 0; i < Rows; ++i) {
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) sum[i][j] = Pack<T>::load(out + i * stride + j * lanes);
  }
  const T* left = a[row];
  const T* right = b[col];
  for (Index k = 0; k < a.cols; k += lanes) {
    Pack<T> packs[Cols];
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) packs[j] = Pack<T>::load(right + j * b.stride + k);
    ACCRETE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const Pack<T> factor = Pack<T>::load(left + i * a.stride + k);
      ACCRETE_UNROLL
      for (int j = 0; j < Cols; ++j) sum[i][j] = mad(factor, packs[j], sum[i][j]);
    }
  }
  ACCRETE_UNROLL
  for (int i = 0; i < Rows; ++i) {
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) sum[i][j].store(out + i * stride + j * lanes);
  }
}

/// C = A·B, or C ± A·B. A may have any strides; B and C are read and written in whole packs.
/// An entry's bits do not depend on the shape of C, so work can be split along either side.
template <Real T>
ACCRETE_OUTLINE void multiply(const Panel<T>& c, const Operand<T>& a, const Operand<T>& b,
                              Update update = Update::assign) {
  constexpr Index lanes = Pack<T>::lanes;
  constexpr Index depth = 160;  // of the strip of B that stays in the first-level cache
  Index k = 0;
  do {
    const Panel<const T> left = a.columns(k, std::min(depth, a.cols - k));
    const Panel<const T> right = b.slice(k, left.cols);
    detail::cover<detail::tile_cols>(0, detail::ceil_div(c.cols, lanes), [&](auto cols, Index j) {
      detail::cover<detail::tile_rows>(0, c.rows, [&](auto rows, Index i) {
        detail::product_tile<rows(), cols()>(c, left, right, i, j * lanes, update);
      });
    });
    if (update == Update::assign) update = Update::add;
    k += depth;
  } while (k < a.cols);
}

/// C += A·Bᵀ with the lanes not yet added up: entry (i, j) is the pack at C[i] + j·lanes.
/// For thin matrices this beats `multiply`, as it needs no transpose and no padding.
template <Real T>
void add_lane_products(const Panel<T>& c, const Operand<T>& a, const Operand<T>& b) {
  detail::cover<detail::tile_rows>(0, a.rows, [&](auto rows, Index i) {
    detail::cover<detail::tile_cols>(
        0, b.rows, [&](auto cols, Index j) { detail::dot_tile<rows(), cols()>(c, a, b, i, j); });
  });
}

/// to = fromᵀ, in squares of whole packs: it reads the padding of one and writes that of the other.
template <Real T>
void transpose(Operand<T> from, Panel<T> to) {
  constexpr Index lanes = Pack<T>::lanes;
  for (Index r = 0; r < from.rows; r += lanes) {
    const T* rows[lanes];
    for (Index i = 0; i < lanes; ++i) rows[i] = from[std::min(r + i, from.rows - 1)];
    for (Index c = 0; c < from.cols; c += lanes)
      Pack<T>::transpose(rows, c, to[c] + r, to.stride, from.cols - c);
  }
}

}  // namespace accrete::detail
