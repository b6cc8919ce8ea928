#pragma once

// The progress of a fit, its time limit and its threads.

#include <atomic>
#include <thread>
#include <utility>

#include "accrete/core/parallel.hpp"
#include "accrete/core/stopwatch.hpp"
#include "accrete/fit/prepare/options.hpp"

namespace accrete::detail {

/// Runs a fit's tasks, reports their progress and carries the order to stop to all of them.
class Supervisor {
 public:
  Supervisor(const FitOptions& options, Team team) : options_(&options), team_(std::move(team)) {}

  /// Adds to the work that is planned, and to that which is done.
  void expect(double work) { planned_ += work; }
  void count(double work) { done_.fetch_add(static_cast<std::int64_t>(work)); }
  bool stopped() const { return stopped_; }

  /// Any thread may ask; only the caller's own calls back.
  bool proceed() {
    const bool own_thread = std::this_thread::get_id() == caller_;
    if (!own_thread && clock_.seconds() >= options_->max_seconds) stopped_ = true;
    if (stopped_ || !own_thread) return !stopped_;
    shown_ = std::clamp(ratio(static_cast<double>(done_), planned_), shown_, 1.0);
    const FitProgress progress{shown_, clock_.seconds()};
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
  void run(Index tasks, FunctionRef<void(Index)> task) const {
    parallel_for(tasks, team_.size() > 1 ? 1 : thread_count(options_->threads, tasks),
                 [&](Index index, int) { task(index); });
  }

 private:
  const FitOptions* options_;
  Team team_;
  Stopwatch clock_;
  std::thread::id caller_ = std::this_thread::get_id();
  double planned_ = 0;
  double shown_ = 0;  ///< never falls, though the plan may grow
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace accrete::detail
