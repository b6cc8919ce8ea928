#pragma once

// Chooses the instruction set when the program runs, and runs kernels with it.

#include <array>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "accrete/core/error.hpp"
#include "accrete/kernel/pack.hpp"

#if defined(ACCRETE_X86_KERNELS) && !defined(ACCRETE_NO_DISPATCH)
#define ACCRETE_DISPATCH
#endif

namespace accrete {

constexpr std::string_view name_of(Instructions set) {
  return std::array{"baseline", "avx2", "avx512"}[static_cast<int>(set)];
}

namespace detail {

/// The widest set that this build has kernels for and this processor can run.
inline Instructions widest_instructions() noexcept {
#ifdef ACCRETE_DISPATCH
  __builtin_cpu_init();  // a model may be built before `main`
  if (Avx512::is_present()) return Instructions::avx512;
  if (Avx2::is_present()) return Instructions::avx2;
#endif
  return BuildSet::name;
}

inline bool is_available(Instructions set) noexcept {
  return set >= BuildSet::name && set <= widest_instructions();
}

/// For messages.
inline std::string available_instructions() {
  return concat("this processor and build have the sets from ", name_of(BuildSet::name), " to ",
                name_of(widest_instructions()));
}

/// The set that the environment names, or else the widest; nothing if that one cannot be had.
ACCRETE_OUTLINE inline std::optional<Instructions> default_instructions() noexcept {
  const char* name = std::getenv("ACCRETE_INSTRUCTIONS");
  if (name == nullptr || *name == '\0') return widest_instructions();
  for (const Instructions set :
       {Instructions::baseline, Instructions::avx2, Instructions::avx512}) {
    if (name_of(set) == name && is_available(set)) return set;
  }
  return {};
}

/// The first call decides for the whole process, since memory is padded to the set's packs.
inline std::optional<Instructions> settled_instructions(
    std::optional<Instructions> pinned = {}) noexcept {
  static const std::optional<Instructions> settled = pinned ? pinned : default_instructions();
  return settled;
}

/// For kernels, which must not throw. A bad request is refused when the first `Buffer` is made.
inline Instructions running_instructions() noexcept {
  return settled_instructions().value_or(BuildSet::name);
}

}  // namespace detail

/// The set with which the kernels run: the widest that the processor has, unless one is pinned.
inline Instructions instructions() {
  if (const auto settled = detail::settled_instructions()) return *settled;
  detail::fail("ACCRETE_INSTRUCTIONS must be baseline, avx2 or avx512, and ",
               detail::available_instructions());
}

/// Sets round differently, so to pin one gives the same bits on different processors. Call it
/// before anything else of the library, or set the environment variable ACCRETE_INSTRUCTIONS.
inline void pin_instructions(Instructions set) {
  detail::require(detail::is_available(set), name_of(set),
                  " cannot be pinned: ", detail::available_instructions());
  detail::require(detail::settled_instructions(set) == set,
                  "the instructions must be pinned before the library is first used");
}

namespace detail {

/// Calls `kernel<P>()` for the pack P of the chosen set, compiled for that set's instructions.
template <Real T, class Kernel>
ACCRETE_INLINE auto dispatch(const Kernel& kernel) {
#ifdef ACCRETE_DISPATCH
  const Instructions chosen = running_instructions();
  if (chosen == Avx512::name) return Avx512::run<Pack<T, Avx512>>(kernel);
  if constexpr (BuildSet::name < Avx2::name) {
    if (chosen == Avx2::name) return Avx2::run<Pack<T, Avx2>>(kernel);
  }
#endif
  return BuildSet::run<Pack<T>>(kernel);
}

/// The lanes of the chosen set's packs: a power of two.
template <Real T>
Index lanes() {
  return Pack<T>::lanes << (static_cast<int>(running_instructions()) -
                            static_cast<int>(BuildSet::name));
}

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

/// `count` rounded down to whole packs.
template <Real T>
Index whole_packs(Index count) {
  return count & -lanes<T>();
}

/// `count` rounded up to whole packs.
template <Real T>
Index padded(Index count) {
  return whole_packs<T>(count + lanes<T>() - 1);
}

}  // namespace detail
}  // namespace accrete
