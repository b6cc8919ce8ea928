// Time per iteration and memory beyond the data, on 1 and 10 million borrowed rows of 20 inputs,
// and then a quick fit. It reads the peak memory from Linux's /proc.

#include <malloc.h>

#include <cstdio>
#include <fstream>
#include <string>

#include "named_trainers.hpp"
#include "synthetic.hpp"

using namespace accrete;
using namespace accrete::detail;

namespace {

double megabytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  double kilobytes = 0;
  while (status >> word && word != field) {
  }
  status >> kilobytes;
  return kilobytes * 1024 / 1e6;
}

/// Runs a job, and returns by how much the resident memory rose at its peak.
double extra_megabytes(FunctionRef<void()> job) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
  const double before = megabytes("VmRSS:");
  job();
  return megabytes("VmHWM:") - before;
}

}  // namespace

int main() try {
  const Synthetic<double> table(10'000'000, 20, 1);
  std::puts(
      "| trainer | 1 million, s | 10 million, s | ratio | extra memory, MB "
      "|\n|---|---|---|---|---|");
  for (const NamedTrainer& named : named_trainers()) {
    double seconds[2] = {};
    double memory = 0;
    for (const int large : {0, 1}) {
      const Index rows = large == 1 ? table.x.rows() : table.x.rows() / 10;
      memory = extra_megabytes([&] {
        const auto data = Dataset<double>::view(table.x.topRows(rows), table.y.topRows(rows));
        auto net = make_mlp(data, {.hidden = {12}});
        const auto history = train(net, data, named.trainer, {.max_iterations = 8}).history;
        std::vector<double> times;
        for (std::size_t i = 2; i < history.size(); ++i)
          times.push_back(history[i].seconds - history[i - 1].seconds);
        seconds[large] = median(times);
      });
    }
    std::printf("| %s | %.3f | %.2f | %.1f | %.0f |\n", named.name, seconds[0], seconds[1],
                seconds[1] / seconds[0], memory);
    std::fflush(stdout);
  }

  const Stopwatch clock;
  const double memory = extra_megabytes([&] {
    const FitSummary summary = fit(table.x, table.y, {.effort = Effort::quick}).parts().summary;
    std::printf("\nQuick fit: %s; RMSE %.4f where the noise is 0.1\n", summary.choice.c_str(),
                summary.error[0]);
  });
  std::printf("%.0f s, %.0f MB\n", clock.seconds(), memory);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
