// The experiments of Delashmit and Manry (2005) on the fm problem: one growing network, and
// unrelated (RI), common (CSPI) and dependent (DI) starts compared over ten starts.

#include <accrete/accrete.hpp>
#include <cstdio>

using namespace accrete;

int main() try {
  const auto data = problems::fm();
  const OwoHwo trainer{OwoHwo::Factor::taylor};
  const GrowOptions options{.max_hidden = 12, .candidates = 1, .validation = problems::fm(1024)};

  std::puts("One growing network\nunits   training       test");
  for (const auto& size : grow<Logistic>(data, trainer, options)) {
    std::printf("%5d %10.2e %10.2e\n", static_cast<int>(size.hidden), size.mse, size.error());
  }

  const auto show = [&](const char* name, const auto& make_family) {
    std::printf("\n%s\nunits       mean     median    minimum  best start  starts that rose\n",
                name);
    for (const SizeStatistics& s : study_sizes(10, make_family)) {
      std::printf("%5d %10.2e %10.2e %10.2e %11d %17d\n", static_cast<int>(s.hidden), s.mean,
                  s.median, s.minimum, static_cast<int>(s.best_start), static_cast<int>(s.rises));
    }
  };
  show("RI", [&](std::uint64_t start) {
    return train_sizes<Logistic>(data, trainer, Starts::unrelated, options,
                                 NetControl{.seed = start});
  });
  show("CSPI", [&](std::uint64_t start) {
    return train_sizes<Logistic>(data, trainer, Starts::common, options, NetControl{.seed = start});
  });
  show("DI", [&](std::uint64_t start) {
    return grow<Logistic>(data, trainer, options, NetControl{.seed = start});
  });
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
