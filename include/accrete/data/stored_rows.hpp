#pragma once

// Rows in memory: the user's columns, or a cached copy of another source.

#include <algorithm>
#include <memory>
#include <vector>

#include "accrete/data/rows.hpp"

namespace accrete {

/// A column of numbers in memory.
template <Real T>
struct Strided {
  const T* data = nullptr;
  Index stride = 1;
};

namespace detail {

/// Anything dense of Eigen's that has memory of its own or maps some.
template <class Dense>
concept InMemory = requires(const Dense& dense) {
  dense.data();
  dense.rowStride();
};

template <InMemory Dense>
std::vector<Strided<typename Dense::Scalar>> columns_of(const Dense& table) {
  std::vector<Strided<typename Dense::Scalar>> columns(static_cast<std::size_t>(table.cols()));
  for (Index c = 0; c < table.cols(); ++c) {
    columns[c] = {table.data() + c * table.colStride(), table.rowStride()};
  }
  return columns;
}

}  // namespace detail

/// Rows that lie in memory, column by column with any strides.
template <Real T>
class StoredRows final : public RowSource {
 public:
  struct Columns {
    Index rows = 0;
    std::vector<Strided<T>> inputs = {};
    std::vector<Strided<T>> targets = {};
    Strided<T> weights = {};                 ///< all 1 if absent
    std::shared_ptr<const void> owner = {};  ///< keeps the memory alive, unless it is borrowed
  };

  explicit StoredRows(Columns columns, Team team = {})
      : RowSource(columns.rows, std::ssize(columns.inputs), std::ssize(columns.targets),
                  std::move(team)),
        fields_(std::move(columns.targets)),
        owner_(std::move(columns.owner)) {
    detail::require(this->team().agree(inputs()) && this->team().agree(outputs()),
                    "every rank needs the same columns, even one with no rows");
    fields_.push_back(columns.weights);
    fields_.insert(fields_.end(), columns.inputs.begin(), columns.inputs.end());
  }

  /// Rows that own a buffer with a field per row and a pattern per column.
  StoredRows(detail::Buffer<T> memory, Index targets, const Team& team)
      : RowSource(memory.cols(), memory.rows() - targets - 1, targets, team) {
    own(std::move(memory));
  }

  /// The same with the fields of another source.
  StoredRows(detail::Buffer<T> memory, const RowSource& like, const Team& team)
      : RowSource(memory.cols(), like, team) {
    own(std::move(memory));
  }

  Index scratch_rows() const override { return 0; }
  void read(Selection selection, Panel<double> block, Panel<double>) const override {
    gather(selection, block);
  }
  void read(Selection selection, Panel<float> block, Panel<double>) const override {
    gather(selection, block);
  }

 private:
  void own(detail::Buffer<T> memory) {
    buffer_ = std::move(memory);
    for (Index f = 0; f < fields(); ++f) fields_.push_back({buffer_.view()[f]});
  }

  template <Real To>
  void gather(Selection selection, Panel<To> block) const {
    for (Index f = 0; f < fields();) {
      const Index width = adjacent_fields(f);
      Index done = 0;
      if constexpr (std::same_as<T, To>) {
        if (width > 2 && selection.count >= detail::lanes<T>() && selection.list == nullptr)
          done = gather_squares(f, selection, block.slice(f, width));
      }
      for (const Index end = f + width; f < end; ++f)
        gather_field(fields_[f], selection, done, block[f]);
    }
  }

  /// How many fields from `first` on lie side by side, as in a row-major table.
  Index adjacent_fields(Index first) const {
    Index f = first + 1;
    while (f < fields() && fields_[f - 1].data != nullptr &&
           fields_[f].data == fields_[f - 1].data + 1 && fields_[f].stride == fields_[first].stride)
      ++f;
    return f - first;
  }

  /// Transposes adjacent fields in whole packs, which read nothing but those fields' own numbers.
  /// Returns how many patterns it could take that way.
  Index gather_squares(Index first, Selection selection, Panel<T> to) const {
    const Index lanes = detail::lanes<T>();
    const auto [data, stride] = fields_[first];
    Panel<const T> from{data + selection.first * stride, selection.count, to.rows, stride};
    if (from.cols < lanes) {
      // A pack runs on into the next rows, so they must follow without a gap.
      if (stride != from.cols) return 0;
      from.rows = std::clamp<Index>(rows() - selection.first - (lanes - 1) / stride, 0, from.rows);
      detail::transpose<T>(from, to);
    } else {
      const Index last = from.cols - lanes;
      detail::transpose<T>(from.columns(0, last), to);
      detail::transpose<T>(from.columns(last, lanes), to.slice(last, lanes));
    }
    return from.rows;
  }

  /// One field of the selection's patterns from `done` on.
  template <Real To>
  static void gather_field(Strided<T> field, Selection selection, Index done, To* to) {
    const auto [from, stride] = field;
    if (from == nullptr) {
      detail::fill_packs(Panel<To>{to, 1, selection.count}, 1);
    } else if (stride == 1 && selection.list == nullptr) {
      detail::convert(from + selection.first, selection.count, to);
    } else if (selection.list == nullptr) {
      const T* next = from + selection.first * stride;
      ACCRETE_UNROLL
      for (Index i = done; i < selection.count; ++i) to[i] = static_cast<To>(next[i * stride]);
    } else {
      for (Index i = 0; i < selection.count; ++i)
        to[i] = static_cast<To>(from[selection.list[i] * stride]);
    }
  }

  std::vector<Strided<T>> fields_;
  detail::Buffer<T> buffer_;
  std::shared_ptr<const void> owner_;
};

namespace detail {

/// This process's rows, a field per row and a pattern per column.
template <Real T>
Buffer<T> read_all(const RowSource& source) {
  Buffer<T> all(source.fields(), source.rows());
  Buffer<double> scratch(source.scratch_rows(), block_rows);
  for (Index first = 0; first < source.rows(); first += block_rows) {
    const Index count = std::min(block_rows, source.rows() - first);
    source.read({first, count}, all.view().columns(first, count), scratch.view());
  }
  return all;
}

/// The most memory that one working copy of the data may take.
inline constexpr Index cache_bytes = Index{48} << 20;

template <Real T>
Index cache_rows(const RowSource& source) {
  return cache_bytes / (source.fields() * Index{sizeof(T)});
}

template <Real T>
bool fits_cache(const RowSource& source) {
  return source.all_rows() <= cache_rows<T>(source);
}

/// Small data are computed once and kept; large data are computed again in every pass.
template <Real T>
Rows cached(Rows source) {
  if (!fits_cache<T>(*source)) return source;
  return make_rows<StoredRows<T>>(read_all<T>(*source), *source, source->team());
}

}  // namespace detail
}  // namespace accrete
