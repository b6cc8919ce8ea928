#pragma once

#include <atomic>

#include "accrete/core/parallel.hpp"
#include "accrete/core/stopwatch.hpp"
#include "accrete/fit/prepare/options.hpp"

namespace accrete::detail {

/// Runs a fit's tasks, reports their progress and carries the order to stop to all of them.
class Supervisor {
 public:
  Supervisor(const FitOptions& options, Team team) : options_(&options), team_(std::move(team)) {}

  void plan(double work) { planned_ = work; }
  void count(double work) { done_.fetch_add(static_cast<std::int64_t>(work)); }
  bool stopped() const { return stopped_; }

  /// Any thread may ask; only the caller's own calls back.
  ACCRETE_LAZY bool proceed() {
    const bool own_thread = this_thread() == caller_;
    if (!own_thread && clock_.seconds() >= options_->max_seconds) stopped_ = true;
    if (stopped_ || !own_thread) return !stopped_;
    const FitProgress progress{std::min(1.0, ratio(static_cast<double>(done_), planned_)),
                               clock_.seconds()};
    bool stop = progress.seconds >= options_->max_seconds;
    try {
      team_.together(
          [&] { stop |= options_->callback && options_->callback(progress) == Verdict::stop; });
    } catch (...) {
      stopped_ = true;
      throw;
    }
    if (team_.any(stop)) stopped_ = true;
    return !stopped_;
  }

  /// Tasks run side by side, except in a team, whose processes must keep in step.
  ACCRETE_LAZY void run(Index tasks, FunctionRef<void(Index)> task) const {
    parallel_for(tasks, team_.size() > 1 ? 1 : thread_count(options_->threads, tasks),
                 [&](Index index, int) { task(index); });
  }

 private:
  /// An address that differs between threads.
  static const void* this_thread() {
    static thread_local const char mark = 0;
    return &mark;
  }

  const FitOptions* options_;
  Team team_;
  Stopwatch clock_;
  const void* caller_ = this_thread();
  double planned_ = 0;
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace accrete::detail
