#include "console.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <new>
#include <utility>

#include "signals.hpp"

namespace program {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void print(std::string_view text) { std::cout << wording::printable(text, "\n"); }

void print_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c)
      widths[c] = std::max(widths[c], wording::characters(row[c]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::string padding(widths[c] - wording::characters(row[c]), ' ');
      line += c == 0 ? row[c] + padding : "  " + padding + row[c];
    }
    std::cout << wording::printable(line.substr(0, line.find_last_not_of(' ') + 1)) << '\n';
  }
}

void note(const Arguments& arguments, std::string_view line) {
  if (!arguments.quiet) warn(line);
}

void warn(std::string_view line) { std::cerr << wording::printable(line) + '\n'; }

bool output_is_terminal() { return isatty(1) != 0; }

ProgressBar::ProgressBar(const Arguments& arguments)
    : time_limit_(arguments.learn.seconds.value_or(accrete::huge)),
      is_visible_(!arguments.quiet && isatty(2) != 0) {
  std::signal(SIGINT, [](int) { interrupted = true; });
}

ProgressBar::~ProgressBar() { erase(); }

accrete::Verdict ProgressBar::update(double done) {
  if (interrupted && !std::exchange(is_stopping_, true)) {
    erase();
    warn("Stopping with the best model so far. Press Ctrl-C again to give it up.");
    std::signal(SIGINT, SIG_DFL);
  }
  if (is_stopping_) return accrete::Verdict::stop;
  if (is_visible_ && clock_.seconds() > drawn_at_ + 0.1) {
    drawn_at_ = clock_.seconds();
    done = std::min(1.0, std::max(done, drawn_at_ / time_limit_));
    std::string bar(static_cast<std::size_t>(40 * done), '#');
    bar.resize(40, '.');
    std::cerr << wording::concat("\r[", bar, "] ", static_cast<int>(100 * done), "%, ",
                                 static_cast<int>(drawn_at_), " s");
  }
  return accrete::Verdict::proceed;
}

void ProgressBar::erase() {
  if (std::exchange(drawn_at_, 0) > 0) std::cerr << '\r' + std::string(64, ' ') + '\r';
}

int run(void (*command)(const Arguments&), const Arguments& arguments) {
#ifdef _WIN32
  // In text mode the byte 0x1A would end the input, and lines would be written with CRLF.
  for (const int stream : {0, 1}) _setmode(stream, _O_BINARY);
#endif
  std::ios::sync_with_stdio(false);
  report_lost_mappings();
  try {
    command(arguments);
    wording::require(std::cout.flush().good(), "cannot write the output");
    return interrupted ? 128 + SIGINT : 0;
  } catch (const std::bad_alloc&) {
    warn("accrete: out of memory. Use fewer rows or columns, or a smaller network");
  } catch (const std::exception& error) {
    warn(std::string("accrete: ") + error.what());
  }
  return 1;
}

}  // namespace program
