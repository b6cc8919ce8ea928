// A growth run to 20 units, as the median of five, against the best of ten random starts of that
// size; and OWO-HWO's rules for the learning factor against each other. Usage: growth DATA_FOLDER

#include <accrete/accrete.hpp>
#include <accrete/io/table.hpp>
#include <array>
#include <cstdio>

using namespace accrete;
using namespace accrete::detail;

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

Result five_growths(const Dataset<double>& data, const GrowOptions& options) {
  const Stopwatch clock;
  Result result;
  for (std::uint64_t seed = 1; seed <= 5; ++seed)
    result.errors.push_back(
        grow(data, Automatic{}, options, NetControl{.seed = seed, .threads = 1}).best().mse);
  result.seconds = clock.seconds();
  return result;
}

}  // namespace

int main(int argc, char** argv) try {
  detail::require(argc == 2, "usage: growth DATA_FOLDER\n");
  const std::pair<const char*, Index> sets[] = {{"fm", 1}, {"concrete", 1}, {"twod", 7}};
  std::puts(
      "| set | iterations a size, last size, a start | grown | s | best of ten starts | s "
      "|\n|---|---|---|---|---|---|");
  for (const auto& [name, targets] : sets) {
    const Dataset<double> data =
        read_set(std::filesystem::path(argv[1]) / (std::string(name) + ".csv"), targets);
    for (const auto [each, last, start] :
         {std::array{15, 1500, 250}, {60, 6000, 1000}, {250, 250, 1000}}) {
      const Result grown = five_growths(data, {.max_hidden = 20,
                                               .train = {.max_iterations = each, .threads = 1},
                                               .last_iterations = last});
      const Result starts = ten_starts(data, Automatic{}, {.max_iterations = start, .threads = 1});
      std::printf("| %s | %d, %d, %d | %.3g | %.2f | %.3g | %.2f |\n", name, each, last, start,
                  median(grown.errors), grown.seconds / 5,
                  *std::min_element(starts.errors.begin(), starts.errors.end()), starts.seconds);
    }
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
