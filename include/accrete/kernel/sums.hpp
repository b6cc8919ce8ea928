#pragma once

// Running sums of outer products over blocks of patterns.

#include <vector>

#include "accrete/kernel/algebra.hpp"

namespace accrete {
namespace detail {

/// Patterns go through the kernels in blocks of this many, which stay in cache.
inline constexpr Index block_rows = 256;

}  // namespace detail

struct Shape {
  Index rows = 0;
  Index cols = 0;

  Index size() const { return rows * cols; }
  bool operator==(const Shape&) const = default;
};

/// What a pass adds up: matrices of the form Σ_p a_p·b_pᵀ, then plain numbers.
struct SumLayout {
  std::vector<Shape> matrices = {};
  Index scalars = 0;

  /// Where a matrix starts in the flat total. The scalars follow the last one.
  Index offset(Index matrix) const {
    Index sum = 0;
    for (Index m = 0; m < matrix; ++m) sum += matrices[m].size();
    return sum;
  }
  Index size() const { return offset(std::ssize(matrices)) + scalars; }
};

/// One thread's running sums. Operands hold a pattern per column, and finite padding.
template <Real T>
class Sums {
 public:
  // The spare scalars keep those of two threads out of one cache line.
  explicit Sums(const SumLayout& layout)
      : scalars_(1, layout.scalars + 8), scalar_count_(layout.scalars) {
    matrices_.reserve(layout.matrices.size());
    Index widest = 0;
    Index tallest = 0;
    for (const Shape shape : layout.matrices) {
      matrices_.emplace_back(shape);
      if (!matrices_.back().in_lanes) widest = std::max(widest, shape.cols);
      tallest = std::max(tallest, shape.rows);
    }
    transposed_ = detail::Buffer<T>(detail::block_rows, widest);
    tail_ = detail::Buffer<T>(tallest, 1);
  }

  /// matrix += A·Bᵀ
  void add(Index matrix, Panel<const T> a, Panel<const T> b) {
    Running& sum = matrices_[matrix];
    if (sum.in_lanes) {
      add_in_lanes(sum.values.view(), a, b);
    } else {
      detail::transpose(b, transposed_.view());
      detail::multiply(sum.values.view(), a, transposed_.view(), detail::Update::add);
    }
  }

  /// The same for a symmetric product, of which only the upper triangle comes out whole.
  void add_upper(Index matrix, Panel<const T> a, Panel<const T> b) {
    Running& sum = matrices_[matrix];
    if (!sum.in_lanes) detail::transpose(b, transposed_.view());
    for (Index i = 0; i < a.rows; i += detail::tile_rows) {
      const Index count = std::min<Index>(detail::tile_rows, a.rows - i);
      const Panel<T> strip = sum.values.view().slice(i, count);
      if (sum.in_lanes) {
        add_in_lanes(detail::from_column(strip, i * detail::lanes<T>()), a.slice(i, count),
                     b.slice(i, b.rows - i));
      } else {
        detail::multiply(detail::from_column(strip, i), a.slice(i, count),
                         detail::from_column(transposed_.view(), i), detail::Update::add);
      }
    }
  }

  double& scalar(Index index) { return scalars_.view()(0, index); }

  /// Adds the sums to a flat total and starts again from zero.
  void move_into(double* total) {
    for (Running& sum : matrices_) {
      sum.add_to(detail::panel(total, sum.shape.rows, sum.shape.cols));
      total += sum.shape.size();
    }
    detail::add_to(total, scalars_.view().data, scalar_count_);
    clear();
  }

  void clear() {
    for (Running& sum : matrices_) sum.values.clear();
    scalars_.clear();
  }

 private:
  struct Running {
    // Lane sums take `lanes` times the memory, which pays while they stay near the core.
    explicit Running(Shape size, Index lanes = detail::lanes<T>())
        : shape(size),
          in_lanes(size.rows < detail::tile_rows || size.cols < 2 * lanes - lanes / 4),
          values(size.rows, size.cols * (in_lanes ? lanes : 1)) {}

    void add_to(Panel<double> total) const {
      const Panel<const T> from = values.view();
      detail::dispatch<T>([&]<class P>() ACCRETE_KERNEL {
        for (Index r = 0; r < total.rows; ++r) {
          if (in_lanes) {
            for (Index c = 0; c < total.cols; ++c)
              total[r][c] += P::load(from[r] + c * P::lanes).sum();
          } else {
            detail::zip_runs(total[r], from[r], total.cols, [](double& sum, T x) { sum += x; });
          }
        }
      });
    }

    Shape shape;
    bool in_lanes;
    detail::Buffer<T> values;
  };

  /// A last, partial pack of A is copied, as a caller with narrower packs has not zeroed its
  /// padding.
  void add_in_lanes(Panel<T> sums, Panel<const T> a, Panel<const T> b) {
    const Index whole = detail::whole_packs<T>(a.cols);
    detail::add_lane_products(sums, a.columns(0, whole), b);
    if (whole == a.cols) return;
    const Panel<T> tail = tail_.view().slice(0, a.rows).columns(0, a.cols - whole);
    detail::fill_packs(tail, 0);
    detail::copy(a.columns(whole, tail.cols), tail);
    detail::add_lane_products(sums, tail, b.columns(whole, tail.cols));
  }

  std::vector<Running> matrices_;
  detail::Buffer<double> scalars_;
  Index scalar_count_;
  detail::Buffer<T> transposed_;
  detail::Buffer<T> tail_;
};

}  // namespace accrete
