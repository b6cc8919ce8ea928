#pragma once

#include <exception>
#include <initializer_list>
#include <new>
#include <utility>

#include "accrete/core/types.hpp"

namespace accrete::detail {

/// Items whose greatest number is known beforehand. They are built in place and never move, so
/// others may point at them. Each kind of std::vector adds a hundred functions to a user's build;
/// each kind of List adds five.
template <class T>
class List {
 public:
  List() = default;
  /// An empty list with room for `capacity` items.
  explicit List(Index capacity)
      : items_(static_cast<T*>(
            ::operator new(sizeof(T) * static_cast<std::size_t>(capacity), alignment))),
        capacity_(capacity) {}
  List(std::initializer_list<T> items) : List(static_cast<Index>(items.size())) {
    for (const T& item : items) add(item);
  }
  ACCRETE_OUTLINE List(const List& other) : List(other.capacity_) {
    for (const T& item : other) add(item);
  }
  List(List&& other) noexcept
      : items_(other.items_), size_(other.size_), capacity_(other.capacity_) {
    other.items_ = nullptr;
    other.size_ = other.capacity_ = 0;
  }
  List& operator=(const List& other) {
    if (this != &other) *this = List(other);
    return *this;
  }
  List& operator=(List&& other) noexcept {
    List old(std::move(other));
    std::swap(items_, old.items_);
    std::swap(size_, old.size_);
    std::swap(capacity_, old.capacity_);
    return *this;
  }
  ACCRETE_OUTLINE ~List() {
    truncate(0);
    ::operator delete(items_, alignment);
  }

  /// `count` items, each T(arguments...).
  template <class... Arguments>
  static List of(Index count, const Arguments&... arguments) {
    List list(count);
    while (list.size() < count) list.add(arguments...);
    return list;
  }

  /// Appends T(arguments...).
  template <class... Arguments>
  T& add(Arguments&&... arguments) {
    if (size_ == capacity_) std::terminate();
    new (items_ + size_) T(static_cast<Arguments&&>(arguments)...);
    return items_[size_++];
  }
  /// Keeps at most the first `size` items.
  void truncate(Index size) {
    while (size_ > size) items_[--size_].~T();
  }

  Index size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](Index index) { return items_[index]; }
  const T& operator[](Index index) const { return items_[index]; }
  const T& front() const { return items_[0]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }
  T* begin() { return items_; }
  const T* begin() const { return items_; }
  T* end() { return items_ + size_; }
  const T* end() const { return items_ + size_; }

 private:
  static constexpr std::align_val_t alignment{alignof(T)};

  T* items_ = nullptr;
  Index size_ = 0;
  Index capacity_ = 0;
};

}  // namespace accrete::detail
