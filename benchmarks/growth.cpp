// One growth run to 20 units against ten random starts of that size, all with default settings, and
// OWO-HWO's rules for the learning factor against each other. Usage: growth DATA_FOLDER

#include <accrete/accrete.hpp>
#include <accrete/io/table.hpp>
#include <cstdio>

using namespace accrete;

namespace {

/// Standardised, with the targets in the last columns.
Dataset<double> read_set(const std::filesystem::path& file, Index targets) {
  const Table table = read_table(file);
  TableOf<double> all(table.rows(), std::ssize(table.columns));
  for (Index c = 0; c < all.cols(); ++c) {
    const Vector& values = table.columns.data()[c].values;
    all.col(c) = (values.array() - values.mean()).matrix().normalized() * std::sqrt(values.size());
  }
  return {all.leftCols(all.cols() - targets), all.rightCols(targets)};
}

struct Result {
  std::vector<double> errors;
  double seconds = 0;
};

Result ten_starts(const Dataset<double>& data, const AnyTrainer& trainer,
                  const TrainOptions& options) {
  const Stopwatch clock;
  Result result;
  for (std::uint64_t start = 1; start <= 10; ++start) {
    auto net = make_mlp(data, {.hidden = {20}}, NetControl{.seed = start, .threads = 1});
    result.errors.push_back(train(net, data, trainer, options).mse);
  }
  result.seconds = clock.seconds();
  return result;
}

}  // namespace

int main(int argc, char** argv) try {
  detail::require(argc == 2, "usage: growth DATA_FOLDER\n");
  const std::pair<const char*, Index> sets[] = {{"fm", 1}, {"concrete", 1}, {"twod", 7}};
  std::puts("| set | grown | s | best of ten starts | s |\n|---|---|---|---|---|");
  for (const auto& [name, targets] : sets) {
    const Dataset<double> data =
        read_set(std::filesystem::path(argv[1]) / (std::string(name) + ".csv"), targets);
    GrowOptions growth{.max_hidden = 20};
    growth.train.threads = 1;
    const auto family = grow(data, Automatic{}, growth, NetControl{.threads = 1});
    const Result starts = ten_starts(data, Automatic{}, {.threads = 1});
    std::printf("| %s | %.3g | %.2f | %.3g | %.2f |\n", name, family.best().mse,
                family.members.back().seconds,
                *std::min_element(starts.errors.begin(), starts.errors.end()), starts.seconds);
  }

  std::puts("\n| set | adaptive | taylor | per_unit |\n|---|---|---|---|");
  for (const auto& [name, targets] : sets) {
    const Dataset<double> data =
        read_set(std::filesystem::path(argv[1]) / (std::string(name) + ".csv"), targets);
    std::printf("| %s |", name);
    for (const auto factor :
         {OwoHwo::Factor::adaptive, OwoHwo::Factor::taylor, OwoHwo::Factor::per_unit}) {
      const Result starts = ten_starts(data, OwoHwo{factor}, {.max_iterations = 250, .threads = 1});
      std::printf(" %.3g in %.0f ms |", median(starts.errors), 100 * starts.seconds);
    }
    std::puts("");
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
