#pragma once

#include <memory>
#include <vector>

#include "accrete/core/list.hpp"
#include "accrete/data/rows.hpp"

namespace accrete {

/// A column of numbers in memory.
template <Real T>
struct Strided {
  const T* data = nullptr;
  Index stride = 1;
};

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
    columns.data()[c] = {table.data() + c * table.colStride(), table.rowStride()};
  }
  return columns;
}

/// Rows that lie in memory, column by column with any strides.
template <Real T>
class StoredRows final : public RowSource {
 public:
  struct Columns {
    Index rows = 0;
    std::vector<Strided<T>> inputs = {};
    std::vector<Strided<T>> targets = {};
    Strided<T> weights = {};                ///< all 1 if absent
    detail::Shared<const void> owner = {};  ///< keeps the memory alive, unless it is borrowed
  };

  explicit StoredRows(Columns columns, Team team = {})
      : RowSource(columns.rows, std::ssize(columns.inputs), std::ssize(columns.targets),
                  std::move(team)),
        fields_(fields()),
        owner_(std::move(columns.owner)) {
    detail::require(this->team().agree(inputs()) && this->team().agree(outputs()),
                    "every rank needs the same columns, even one with no rows");
    for (const Strided<T>& column : columns.targets) fields_.add(column);
    fields_.add(columns.weights);
    for (const Strided<T>& column : columns.inputs) fields_.add(column);
  }

  /// Rows that own a buffer with a field per row and a pattern per column.
  StoredRows(Buffer<T> memory, Index targets, const Team& team)
      : RowSource(memory.cols(), memory.rows() - targets - 1, targets, team),
        fields_(fields()),
        buffer_(std::move(memory)) {
    for (Index f = 0; f < fields(); ++f) fields_.add(Strided<T>{buffer_.view()[f]});
  }

  Index scratch_rows() const override { return 0; }
  void read(Selection selection, Panel<double> block, Panel<double>) const override {
    gather(selection, block);
  }
  void read(Selection selection, Panel<float> block, Panel<double>) const override {
    gather(selection, block);
  }

 private:
  template <Real To>
  void gather(Selection selection, Panel<To> block) const {
    To* to = block.data;
    for (const auto [from, stride] : fields_) {
      if (from == nullptr) {
        map(Panel<To>{to, 1, selection.count}, [] { return 1; });
      } else if (stride == 1 && selection.list == nullptr) {
        convert(from + selection.first, selection.count, to);
      } else if (selection.list == nullptr) {
        const T* next = from + selection.first * stride;
        ACCRETE_UNROLL
        for (Index i = 0; i < selection.count; ++i) to[i] = static_cast<To>(next[i * stride]);
      } else {
        for (Index i = 0; i < selection.count; ++i)
          to[i] = static_cast<To>(from[selection.list[i] * stride]);
      }
      to += block.stride;
    }
  }

  detail::List<Strided<T>> fields_;
  Buffer<T> buffer_;
  detail::Shared<const void> owner_;
};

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
  return make_rows<StoredRows<T>>(read_all<T>(*source), source->outputs(), source->team());
}

}  // namespace accrete
