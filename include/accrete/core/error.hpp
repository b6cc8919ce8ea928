#pragma once

// The library's exception, and the checks that throw it.

#include <cstddef>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

#include "accrete/core/compiler.hpp"

namespace accrete {

/// What the library throws for bad input. The message names the broken rule.
class Error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

namespace detail {

/// Joins text and numbers, the same in every locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(concat(parts...));
}

/// The message is put together only if the rule is broken.
template <class... Parts>
void require(bool holds, const Parts&... parts) {
  if (!holds) fail(parts...);
}

/// For a list that is optional, but must be whole if it is given.
inline void require_none_or(std::ptrdiff_t count, std::size_t size, const char* name) {
  require(size == 0 || static_cast<std::ptrdiff_t>(size) == count, name, " must be empty or hold ",
          count, " values, not ", size);
}

}  // namespace detail
}  // namespace accrete
