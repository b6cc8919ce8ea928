#pragma once

// Many small matrices, each times a vector, as one product.

#include <vector>

#include "accrete/kernel/tile.hpp"

namespace accrete::detail {

/// y_k = A_k·x_k + b_k for blocks A_k of one shape. Lanes run down a block's rows. One small
/// product would wait on its own sums, so the packs of several are under way at once.
template <Real T>
class BlockProduct {
 public:
  /// x_k starts at k·`spacing`; with 0 all the blocks multiply one vector.
  BlockProduct(Index blocks, Index rows, Index cols, Index spacing)
      : blocks_(blocks),
        rows_(rows),
        stride_(padded<T>(rows)),
        transposes_(cols + 1, blocks * stride_),
        results_(1, blocks * stride_) {
    for (Index k = 0; k < blocks; ++k)
      starts_.insert(starts_.end(), stride_ / lanes<T>(), k * spacing);
  }

  /// Where to write A_k and b_k, which start as zero.
  Panel<T> matrix(Index k) { return block(k).columns(0, cols()); }
  Panel<T> offset(Index k) { return block(k).columns(cols(), 1); }

  /// y_k in row k, with zeros for padding.
  Panel<T> results() { return {results_.view().data, blocks_, rows_, stride_}; }
  /// The same as a single row, padding included.
  Panel<T> all_results() { return results_.view(); }

  void multiply(const T* x) noexcept {
    dispatch<T>([&]<class P>() ACCRETE_KERNEL {
      cover<busy_sums>(0, std::ssize(starts_),
                       [&](auto packs, Index first) ACCRETE_KERNEL { find<P, packs()>(x, first); });
    });
  }

 private:
  Index cols() const { return transposes_.rows() - 1; }
  Panel<T> block(Index k) { return transposes_.view().columns(k * stride_, rows_).transposed(); }

  template <class P, int Packs>
  ACCRETE_INLINE void find(const T* x, Index first) {
    const Panel<const T> a = transposes_.view().columns(first * P::lanes, Packs * P::lanes);
    P sums[Packs];
    const T* vectors[Packs];
    ACCRETE_UNROLL
    for (int j = 0; j < Packs; ++j) {
      sums[j] = P::load(a[cols()] + j * P::lanes);
      vectors[j] = x + starts_[first + j];
    }
    for (Index i = 0; i < cols(); ++i) {
      ACCRETE_UNROLL
      for (int j = 0; j < Packs; ++j)
        sums[j] = mad(vectors[j][i], P::load(a[i] + j * P::lanes), sums[j]);
    }
    T* const y = results_.view().data + first * P::lanes;
    ACCRETE_UNROLL
    for (int j = 0; j < Packs; ++j) sums[j].store(y + j * P::lanes);
  }

  Index blocks_;
  Index rows_;
  Index stride_;
  Buffer<T> transposes_;  ///< of each [A_k b_k], side by side
  Buffer<T> results_;
  std::vector<Index> starts_;  ///< of the vector that each pack of rows multiplies
};

}  // namespace accrete::detail
