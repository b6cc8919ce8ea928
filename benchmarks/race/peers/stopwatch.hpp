// Times a peer, and ends the process when its time is up, even in the middle of an iteration.
#pragma once

#include <sys/time.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace race {

class Stopwatch {
 public:
  explicit Stopwatch(double limit) : limit_(limit) {
    std::signal(SIGALRM, [](int) { std::_Exit(EXIT_SUCCESS); });
    resume();
  }

  // Returns the seconds counted so far.
  double pause() {
    counted_ += std::chrono::duration<double>(Clock::now() - resumed_).count();
    set_alarm(0);
    if (counted_ >= limit_) std::_Exit(EXIT_SUCCESS);
    return counted_;
  }

  // Prints a point of the curve, off the clock.
  void record(double mse) {
    print(pause(), mse);
    resume();
  }

  static void print(double seconds, double mse) {
    std::printf("%.6g %.6g\n", seconds, mse);
    std::fflush(stdout);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void resume() {
    set_alarm(limit_ - counted_);
    resumed_ = Clock::now();
  }

  // Zero cancels the alarm.
  static void set_alarm(double seconds) {
    constexpr long per_second = 1'000'000;
    const auto microseconds = static_cast<long>(std::ceil(seconds * per_second));
    itimerval timer{};
    timer.it_value = {microseconds / per_second, microseconds % per_second};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }

  double limit_;
  double counted_ = 0;
  Clock::time_point resumed_;
};

}  // namespace race
