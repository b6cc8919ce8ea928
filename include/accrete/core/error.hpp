#pragma once

#include <initializer_list>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "accrete/core/compiler.hpp"

namespace accrete {

/// What the library throws for bad input. The message names the broken rule.
class Error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

namespace detail {

/// Anything that a stream prints, borrowed and with its type erased.
class Printable {
 public:
  Printable(const char* text) : value_(text), print_(print_text) {}
  template <class T>
  requires(!std::is_convertible_v<const T&, const char*>) Printable(const T& item)
      : value_(&item), print_(print_item<T>) {}

  void print(std::ostream& out) const { print_(out, value_); }

 private:
  static void print_text(std::ostream& out, const void* text) {
    out << static_cast<const char*>(text);
  }
  template <class T>
  static void print_item(std::ostream& out, const void* item) {
    out << *static_cast<const T*>(item);
  }

  const void* value_;
  void (*print_)(std::ostream&, const void*);
};

ACCRETE_OUTLINE inline std::string print_all(std::initializer_list<Printable> parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  for (const Printable& part : parts) part.print(text);
  return text.str();
}

[[noreturn]] ACCRETE_OUTLINE inline void throw_error(std::initializer_list<Printable> parts) {
  throw Error(print_all(parts));
}

/// Joins text and numbers, the same in every locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
  return print_all({parts...});
}

/// Numbers go by value, and string literals of all lengths as one type.
template <class T>
using Passed = std::conditional_t<std::is_class_v<T>, const T&, std::decay_t<const T>>;

template <class... Parts>
[[noreturn]] void fail_with(Parts... parts) {
  throw_error({parts...});
}

template <class... Parts>
[[noreturn]] ACCRETE_INLINE void fail(const Parts&... parts) {
  fail_with<Passed<Parts>...>(parts...);
}

template <class... Parts>
ACCRETE_INLINE void require(bool holds, const Parts&... parts) {
  if (!holds) fail_with<Passed<Parts>...>(parts...);
}

/// For a list that is optional, but must be whole if it is given.
inline void require_none_or(std::ptrdiff_t count, std::size_t size, const char* name) {
  require(size == 0 || static_cast<std::ptrdiff_t>(size) == count, name, " must be empty or hold ",
          count, " values, not ", size);
}

}  // namespace detail
}  // namespace accrete
