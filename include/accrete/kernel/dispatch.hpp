#pragma once

// Chooses the instruction set when the program runs, and runs kernels with it.

#include <array>
#include <cstdlib>
#include <optional>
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
inline Instructions widest_instructions() {
#ifdef ACCRETE_DISPATCH
  __builtin_cpu_init();  // a model may be built before `main`
  if (Avx512::is_present()) return Instructions::avx512;
  if (Avx2::is_present()) return Instructions::avx2;
#endif
  return BuildSet::name;
}

/// The set that the environment asks for, or else the widest.
inline Instructions default_instructions() {
  const char* name = std::getenv("ACCRETE_INSTRUCTIONS");
  if (name == nullptr || *name == '\0') return widest_instructions();
  for (const Instructions set :
       {Instructions::baseline, Instructions::avx2, Instructions::avx512}) {
    if (name_of(set) == name) return set;
  }
  fail("ACCRETE_INSTRUCTIONS must be baseline, avx2 or avx512, not '", name, "'");
}

ACCRETE_OUTLINE inline Instructions choose_instructions(std::optional<Instructions> pinned) {
  const Instructions set = pinned ? *pinned : default_instructions();
  require(set >= BuildSet::name, "the ", name_of(set),
          " instructions cannot be pinned: this program was built for ", name_of(BuildSet::name));
  require(set <= widest_instructions(), "the ", name_of(set),
          " instructions cannot be pinned: the widest that this processor and this build have is ",
          name_of(widest_instructions()));
  return set;
}

/// The first call decides for the whole process, since memory is padded to the set's packs.
inline Instructions settled_instructions(std::optional<Instructions> pinned) {
  static const Instructions settled = choose_instructions(pinned);
  return settled;
}

}  // namespace detail

/// The set with which the kernels run: the widest that the processor has, unless one is pinned.
inline Instructions instructions() { return detail::settled_instructions({}); }

/// Sets round differently, so to pin one gives the same bits on different processors. Call it
/// before anything else of the library, or set the environment variable ACCRETE_INSTRUCTIONS.
inline void pin_instructions(Instructions set) {
  const Instructions settled = detail::settled_instructions(set);
  detail::require(settled == set,
                  "the instructions must be pinned before the library is first used; it runs with ",
                  name_of(settled));
}

namespace detail {

/// Calls `kernel<P>()` for the pack P of the chosen set, compiled for that set's instructions.
template <Real T, class Kernel>
ACCRETE_INLINE auto dispatch(const Kernel& kernel) {
#ifdef ACCRETE_DISPATCH
  const Instructions chosen = instructions();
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
  return Pack<T>::lanes << (static_cast<int>(instructions()) - static_cast<int>(BuildSet::name));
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
