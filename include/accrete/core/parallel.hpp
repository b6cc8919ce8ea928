#pragma once

// Loops over threads that carry exceptions out and can keep a fixed order.

#include <algorithm>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#ifndef _WIN32
#include <pthread.h>
#endif
#endif

#include "accrete/core/error.hpp"
#include "accrete/core/function_ref.hpp"
#include "accrete/core/types.hpp"

namespace accrete::detail {

/// A forked child has none of its parent's threads, and GCC's OpenMP would wait for them for ever.
/// So they end before a fork, and each process starts its own again.
inline void prepare_for_forks() {
#if defined(_OPENMP) && !defined(_WIN32) && !defined(KMP_VERSION_MAJOR)
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
#endif
}

/// The threads to use for `tasks` tasks when `requested` are asked for; 0 asks for OpenMP's
/// default.
inline int thread_count(int requested, [[maybe_unused]] Index tasks) {
  require(requested >= 0 && requested <= 4096, "threads must be from 0 (all) to 4096, not ",
          requested);
#ifdef _OPENMP
  if (omp_in_parallel()) return 1;
  prepare_for_forks();
  return static_cast<int>(
      std::clamp<Index>(tasks, 1, requested ? requested : omp_get_max_threads()));
#else
  return 1;
#endif
}

using Task = FunctionRef<void(Index task, int thread)>;

/// Keeps the exception of the earliest task that throws, to carry it out of a parallel region.
class FirstFailure {
 public:
  void attempt(Task work, Index task, int thread) noexcept {
    try {
      work(task, thread);
    } catch (...) {
#ifdef _OPENMP
#pragma omp critical(accrete_first_failure)
#endif
      if (!failure_ || task < task_) {
        failure_ = std::current_exception();
        task_ = task;
      }
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
  Index task_ = 0;
};

/// Runs independent tasks in any order.
inline void parallel_for(Index tasks, [[maybe_unused]] int threads, Task work) {
#ifdef _OPENMP
  if (threads > 1) {
    FirstFailure failure;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (Index task = 0; task < tasks; ++task) failure.attempt(work, task, omp_get_thread_num());
    return failure.rethrow();
  }
#endif
  for (Index task = 0; task < tasks; ++task) work(task, 0);
}

/// Computes tasks in parallel and commits each, from the thread that computed it, in task order.
/// A sum made this way has the same bits at any thread count.
inline void ordered_for(Index tasks, [[maybe_unused]] int threads, Task compute, Task commit) {
#ifdef _OPENMP
  if (threads > 1) {
    FirstFailure failure;
#pragma omp parallel for ordered num_threads(threads) schedule(static, 1)
    for (Index task = 0; task < tasks; ++task) {
      failure.attempt(compute, task, omp_get_thread_num());
#pragma omp ordered
      failure.attempt(commit, task, omp_get_thread_num());
    }
    return failure.rethrow();
  }
#endif
  for (Index task = 0; task < tasks; ++task) {
    compute(task, 0);
    commit(task, 0);
  }
}

}  // namespace accrete::detail
