#pragma once

#include <cstdlib>

// Counts calls of malloc, which Eigen and operator new both end in. Include it in one unit only.

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define ACCRETE_SANITIZER_OWNS_MALLOC
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define ACCRETE_SANITIZER_OWNS_MALLOC
#endif
#endif

namespace allocations {

/// Volatile, as compilers assume that malloc changes no variable.
inline thread_local volatile long count = 0;

#if defined(ACCRETE_SANITIZER_OWNS_MALLOC) || defined(__GLIBC__)
inline constexpr bool countable = true;
#else
inline constexpr bool countable = false;
#endif

inline void add_one() { count = count + 1; }

/// Those that this thread makes.
template <class Work>
long during(const Work& work) {
  const long before = count;
  work();
  return count - before;
}

}  // namespace allocations

// NOLINTBEGIN(bugprone-reserved-identifier,misc-definitions-in-headers,readability-identifier-naming)
extern "C" {
#if defined(ACCRETE_SANITIZER_OWNS_MALLOC)

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, std::size_t),
                                              void (*)(const volatile void*));
const int allocation_hooks = __sanitizer_install_malloc_and_free_hooks(
    [](const volatile void*, std::size_t) { allocations::add_one(); }, [](const volatile void*) {});

#elif defined(__GLIBC__)

void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

void* malloc(std::size_t size) noexcept {
  allocations::add_one();
  return __libc_malloc(size);
}
void* calloc(std::size_t count, std::size_t size) noexcept {
  allocations::add_one();
  return __libc_calloc(count, size);
}
void* realloc(void* old, std::size_t size) noexcept {
  allocations::add_one();
  return __libc_realloc(old, size);
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  allocations::add_one();
  return __libc_memalign(alignment, size);
}

#endif
}
// NOLINTEND(bugprone-reserved-identifier,misc-definitions-in-headers,readability-identifier-naming)
