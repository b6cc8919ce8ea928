#pragma once

// Matrix products on a tile of accumulators that fills the register file.

#include <algorithm>
#include <bit>

#include "accrete/kernel/panel.hpp"

namespace accrete::detail {

enum class Update { assign, add, subtract };

inline constexpr int tile_rows = 6;

/// Two multiply-adds start in a cycle and each takes four, so this many sums keep the core busy.
inline constexpr int busy_sums = 8;

/// Packs across a tile. One of few rows is wider, to have enough sums under way.
template <class P>
constexpr int tile_cols(int rows) {
  return std::max(P::Set::registers / 8,
                  static_cast<int>(std::bit_ceil(unsigned(ceil_div(busy_sums, rows)))));
}

/// Covers [first, end) with pieces of Size, then of about half that, and so on down to 1.
template <int Size, class Piece>
ACCRETE_INLINE void cover(Index first, Index end, const Piece& piece) {
  for (; first + Size <= end; first += Size) piece(std::integral_constant<int, Size>{}, first);
  if constexpr (Size > 1) cover<(Size + 1) / 2>(first, end, piece);
}

/// Covers a matrix of packs with tiles: whole ones column by column, then the rows that are left.
template <class P, class Tile>
ACCRETE_INLINE void cover_with_tiles(Index rows, Index cols, const Tile& tile) {
  const Index whole = rows - rows % tile_rows;
  cover<tile_cols<P>(tile_rows)>(0, whole > 0 ? cols : 0, [&](auto width, Index j) ACCRETE_KERNEL {
    for (Index i = 0; i < whole; i += tile_rows)
      tile(std::integral_constant<int, tile_rows>{}, width, i, j);
  });
  cover<tile_rows / 2>(whole, rows, [&]<class Height>(Height height, Index i) ACCRETE_KERNEL {
    cover<tile_cols<P>(Height::value)>(
        0, cols, [&](auto width, Index j) ACCRETE_KERNEL { tile(height, width, i, j); });
  });
}

/// Rows × Cols packs of C = A·B: elements of A are broadcast against packs of B.
template <class P, int Rows, int Cols, class T>
ACCRETE_INLINE void product_tile(const Panel<T>& c, const Panel<const T>& a,
                                 const Panel<const T>& b, Index row, Index col, Update update) {
  P sum[Rows][Cols];
  ACCRETE_UNROLL
  for (int i = 0; i < Rows; ++i) {
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) sum[i][j] = 0;
  }
  const T* left = a[row];
  const T* right = b.data + col;
  ACCRETE_ROLLED
  for (Index k = a.cols; k > 0; --k, left += a.step, right += b.stride) {
    P packs[Cols];
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) packs[j] = P::load(right + j * P::lanes);
    ACCRETE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const P factor = left[i * a.stride];
      ACCRETE_UNROLL
      for (int j = 0; j < Cols; ++j) sum[i][j] = mad(factor, packs[j], sum[i][j]);
    }
  }
  const P sign = update == Update::subtract ? -1 : 1;
  const Index stride = c.stride;
  T* out = c[row] + col;
  ACCRETE_UNROLL
  for (int i = 0; i < Rows; ++i, out += stride) {
    if (update != Update::assign) {
      ACCRETE_UNROLL
      for (int j = 0; j < Cols; ++j) sum[i][j] = mad(sign, sum[i][j], P::load(out + j * P::lanes));
    }
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) sum[i][j].store(out + j * P::lanes);
  }
}

/// Rows × Cols entries of C += A·Bᵀ, each entry a pack of partial sums.
template <class P, int Rows, int Cols, class T>
ACCRETE_INLINE void dot_tile(const Panel<T>& c, const Panel<const T>& a, const Panel<const T>& b,
                             Index row, Index col) {
  const Index stride = c.stride;
  T* out = c[row] + col * P::lanes;
  P sum[Rows][Cols];
  ACCRETE_UNROLL
  for (int i = 0; i < Rows; ++i) {
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) sum[i][j] = P::load(out + i * stride + j * P::lanes);
  }
  const T* left = a[row];
  const T* right = b[col];
  ACCRETE_ROLLED
  for (Index k = 0; k < a.cols; k += P::lanes) {
    P packs[Cols];
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) packs[j] = P::load(right + j * b.stride + k);
    ACCRETE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const P factor = P::load(left + i * a.stride + k);
      ACCRETE_UNROLL
      for (int j = 0; j < Cols; ++j) sum[i][j] = mad(factor, packs[j], sum[i][j]);
    }
  }
  ACCRETE_UNROLL
  for (int i = 0; i < Rows; ++i) {
    ACCRETE_UNROLL
    for (int j = 0; j < Cols; ++j) sum[i][j].store(out + i * stride + j * P::lanes);
  }
}

/// C = A·B, or C ± A·B. A may have any strides; B and C are read and written in whole packs.
/// An entry's bits do not depend on the shape of C, so work can be split along either side.
template <Real T>
void multiply(const Panel<T>& c, const Operand<T>& a, const Operand<T>& b,
              Update update = Update::assign) {
  constexpr Index depth = 160;  // of the strip of B that stays in the first-level cache
  Index k = 0;
  do {
    const Panel<const T> left = a.columns(k, std::min(depth, a.cols - k));
    const Panel<const T> right = b.slice(k, left.cols);
    dispatch<T>([&]<class P>() ACCRETE_KERNEL {
      cover_with_tiles<P>(c.rows, ceil_div(c.cols, P::lanes),
                          [&](auto rows, auto cols, Index i, Index j) ACCRETE_KERNEL {
                            product_tile<P, rows(), cols()>(c, left, right, i, j * P::lanes,
                                                            update);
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
  dispatch<T>([&]<class P>() ACCRETE_KERNEL {
    cover_with_tiles<P>(a.rows, b.rows, [&](auto rows, auto cols, Index i, Index j) ACCRETE_KERNEL {
      // A kernel of its own, as it needs all the registers and would lose some to these loops.
      P::Set::template run<P>([&]<class>()
                                  ACCRETE_KERNEL { dot_tile<P, rows(), cols()>(c, a, b, i, j); });
    });
  });
}

/// to = fromᵀ, in squares of whole packs: it reads the padding of one and writes that of the other.
template <Real T>
void transpose(Operand<T> from, Panel<T> to) {
  dispatch<T>([&]<class P>() ACCRETE_KERNEL {
    for (Index r = 0; r < from.rows; r += P::lanes) {
      const T* rows[P::lanes];
      for (Index i = 0; i < P::lanes; ++i) rows[i] = from[std::min(r + i, from.rows - 1)];
      for (Index c = 0; c < from.cols; c += P::lanes) {
        P square[P::lanes];
        ACCRETE_UNROLL
        for (Index i = 0; i < P::lanes; ++i) square[i] = P::load(rows[i] + c);
        P::Set::transpose(square);
        const Panel<T> out = to.slice(c, from.cols - c);
        ACCRETE_UNROLL
        for (Index i = 0; i < P::lanes; ++i) {
          if (i < out.rows) square[i].store(out[i] + r);
        }
      }
    }
  });
}

}  // namespace accrete::detail
