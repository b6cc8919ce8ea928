#include "signals.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <system_error>

namespace program {
namespace {

/// Holds a signal back for as long as it lives.
template <int number>
class HeldSignal {
 public:
  HeldSignal() : handler_(std::signal(number, [](int) { has_come = true; })) {}
  HeldSignal(const HeldSignal&) = delete;
  HeldSignal& operator=(const HeldSignal&) = delete;
  ~HeldSignal() {
    std::signal(number, handler_);
    if (has_come.exchange(false)) std::raise(number);
  }

 private:
  static inline std::atomic<bool> has_come = false;
  void (*handler_)(int);
};

}  // namespace

void without_interruption(const std::filesystem::path& path, const std::function<void()>& save) {
  if (std::error_code absent; std::filesystem::is_other(path, absent)) return save();
  const HeldSignal<SIGTERM> terminate;
  const HeldSignal<SIGINT> interrupt;
  save();
}

void report_lost_mappings() {
#ifndef _WIN32
  std::signal(SIGBUS, [](int) {
    constexpr std::string_view message =
        "accrete: a .npy file was cut short or lost while it was in use. Work on a copy\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
    std::_Exit(1);
  });
#endif
}

}  // namespace program
