#pragma once

#include <memory>
#include <utility>

#include "accrete/core/compiler.hpp"

// The standard pointers, in forms that cost a user's build less.
namespace accrete::detail {

/// A std::shared_ptr whose counting is compiled once, and not at each copy.
template <class T>
struct Shared : std::shared_ptr<T> {
  Shared() = default;
  template <class U>
  Shared(std::shared_ptr<U> pointer) : std::shared_ptr<T>(std::move(pointer)) {}
  ACCRETE_OUTLINE Shared(const Shared&) = default;
  Shared(Shared&&) noexcept = default;
  ACCRETE_OUTLINE Shared& operator=(const Shared&) = default;
  ACCRETE_OUTLINE Shared& operator=(Shared&&) noexcept = default;
  ACCRETE_OUTLINE ~Shared() = default;
};

/// Owns what `new` gave it. Each kind of std::unique_ptr brings a tuple and forty functions.
template <class T>
class Owned {
 public:
  Owned() = default;
  explicit Owned(T* pointer) : pointer_(pointer) {}
  Owned(Owned&& other) noexcept : pointer_(other.pointer_) { other.pointer_ = nullptr; }
  // Not by value: in a template, Clang 14 never destroys the parameter of `x = {}`.
  Owned& operator=(Owned&& other) noexcept {
    Owned old(std::move(other));
    std::swap(pointer_, old.pointer_);
    return *this;
  }
  ACCRETE_OUTLINE ~Owned() { delete pointer_; }

  explicit operator bool() const { return pointer_ != nullptr; }
  T& operator*() const { return *pointer_; }
  T* operator->() const { return pointer_; }

 private:
  T* pointer_ = nullptr;
};

}  // namespace accrete::detail
