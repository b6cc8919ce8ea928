#pragma once

// A parameter type that takes any Eigen table.

#include "accrete/data/stored_rows.hpp"

namespace accrete {

/// Any table of numbers, at the edge of the API. Plain matrices of either storage order, and their
/// blocks and maps, bind without a copy.
template <Real T>
class TableRef {
 public:
  using Scalar = T;

  template <class Derived>
  TableRef(const Eigen::DenseBase<Derived>& table) {
    if constexpr (detail::InMemory<Derived> && std::same_as<typename Derived::Scalar, T>) {
      point_at(table.derived());
    } else {
      copy_ = table.derived().template cast<T>();
      point_at(copy_);
    }
  }
  TableRef(const TableRef&) = delete;
  TableRef& operator=(const TableRef&) = delete;

  Index rows() const { return view_.rows; }
  Index cols() const { return view_.cols; }
  Index size() const { return rows() * cols(); }
  const T* data() const { return view_.data; }
  Index rowStride() const { return view_.stride; }  // NOLINT(readability-identifier-naming)
  Index colStride() const { return view_.step; }    // NOLINT(readability-identifier-naming)
  Panel<const T> view() const { return view_; }

 private:
  template <class Dense>
  void point_at(const Dense& table) {
    view_ = {table.data(), table.rows(), table.cols(), table.rowStride(), table.colStride()};
  }

  TableOf<T> copy_;
  Panel<const T> view_;
};

}  // namespace accrete
