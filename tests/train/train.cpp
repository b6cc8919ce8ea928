#include "support/fixtures.hpp"

TEST_CASE("100 single steps equal one run of 100") {
  const auto data = smooth_data(70, 3, 2);
  for (const auto& [name, trainer] : all_trainers()) {
    INFO(name);
    auto at_once = make_mlp(data, {.hidden = {4}});
    auto stepped = at_once;
    train(at_once, data, trainer, {.max_iterations = 100});
    Training training(stepped, data, trainer);
    for (int i = 0; i < 100; ++i) training.run(1);
    CHECK(same_bits(stepped.weights(), at_once.weights()));
  }
}
