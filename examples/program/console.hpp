#pragma once

#include <accrete/core/stopwatch.hpp>
#include <accrete/io/wording.hpp>
#include <accrete/train/options.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "commands.hpp"

// Results go to standard output and all else to standard error. Neither passes on control codes.

namespace program {

namespace wording = accrete::wording;

void print(std::string_view text);
/// Columns are aligned: the first to the left and the others to the right.
void print_table(const std::vector<std::vector<std::string>>& rows);
/// A line that --quiet leaves out.
void note(const Arguments& arguments, std::string_view line);
void warn(std::string_view line);
bool output_is_terminal();

/// While one exists, Ctrl-C asks training to stop, and a terminal shows a bar.
class ProgressBar {
 public:
  explicit ProgressBar(const Arguments& arguments);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `done` is the share of the work; under --seconds, the clock counts too.
  accrete::Verdict update(double done);

 private:
  void erase();

  accrete::Stopwatch clock_;
  double time_limit_;
  bool is_visible_;
  double drawn_at_ = 0;
  bool is_stopping_ = false;
};

}  // namespace program
