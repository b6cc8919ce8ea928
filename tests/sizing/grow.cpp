#include "support/fixtures.hpp"

TEMPLATE_TEST_CASE("the three properties of growth hold exactly for every trainer", "", float,
                   double) {
  const auto data = smooth_data<TestType>(60, 3, 2);
  const bool hybrid = GENERATE(false, true);
  std::vector<NamedTrainer> trainers = all_trainers();
  trainers.push_back({"diverging", Backprop{.rate = 100}});
  for (const auto& [name, trainer] : trainers) {
    INFO(name);
    const auto family = grow(data, trainer,
                             {.max_hidden = 8,
                              .step = hybrid ? 3 : 1,
                              .bypass = hybrid,
                              .train = {.max_iterations = 6},
                              .new_unit_iterations = hybrid ? 3 : 0});
    REQUIRE(family.members.back().hidden == 8);
    for (std::size_t s = 1; s < family.members.size(); ++s) {
      const auto& smaller = family.members[s - 1];
      const auto& larger = family.members[s];
      CHECK(larger.initial_mse <= smaller.initial_mse);
      CHECK(larger.mse <= smaller.mse);
      CHECK(larger.initial_mse == smaller.mse);
      CHECK(mse(larger.net, data) == Approx(larger.mse).epsilon(1e-5));
    }
  }
}

TEST_CASE("growth stops by its rules") {
  const TableOf<double> x = random_table(80, 2, 1);
  const Dataset noisy{x, smooth_targets(x, 1) + 0.3 * random_table(80, 1, 2)};
  const auto held_out = smooth_data(200, 2, 1, 7);
  const auto stopped =
      grow(noisy, Bfgs{}, {.max_hidden = 40, .validation = held_out, .tolerance = 0.01});
  REQUIRE(stopped.members.size() < 40);
  const auto last = stopped.members.rbegin();
  for (const int back : {0, 1, 2}) CHECK(last[back].error() > 0.99 * last[back + 1].error());
  CHECK(last[3].error() <= 0.99 * last[4].error());
  CHECK(stopped.best().hidden < stopped.members.back().hidden);
  CHECK(*stopped.best().validation_mse == mse(stopped.best().net, held_out));

  const auto targeted = grow(noisy, Bfgs{}, {.target_mse = stopped.members[2].mse});
  CHECK(targeted.members.size() == 3);
  const auto cancelled =
      grow(noisy, Owo{},
           {.lower_layers = {3}, .callback = [](const SizeReport&) { return Verdict::stop; }});
  CHECK(cancelled.members.back().net.hidden() == std::vector<Index>{3, 1});
  CHECK_THROWS_WITH(grow(noisy, Owo{}, {.sizes = {3, 2}}), mentions("increase"));
  CHECK_THROWS_WITH(grow(noisy, Owo{}, {.step = 0}), mentions("step"));
}

TEST_CASE("a pool of candidates gives better units") {
  const auto data = problems::fm();
  CHECK(grow(data, Owo{}, {.max_hidden = 6}).best().mse <
        0.7 * grow(data, Owo{}, {.max_hidden = 6, .candidates = 1}).best().mse);
}

TEST_CASE("common starts share units, and unrelated ones do not") {
  const auto data = smooth_data(50, 3, 1);
  const auto overlap = [&](Starts starts) {
    const auto family = train_sizes(data, Owo{}, starts, {.sizes = {5, 2}});
    return largest_difference(family.members[0].net.layer(0).topRows(2),
                              family.members[1].net.layer(0));
  };
  CHECK(overlap(Starts::common) < 1e-14);
  CHECK(overlap(Starts::unrelated) > 0.1);
}

TEST_CASE("the last size can have iterations of its own") {
  const auto data = smooth_data<double>(60, 3, 2);
  GrowOptions options{
      .max_hidden = GENERATE(1, 3), .train = {.max_iterations = 2}, .last_iterations = 7};
  for (const auto& family : {grow(data, ConjugateGradient{}, options),
                             train_sizes(data, ConjugateGradient{}, Starts::common, options)}) {
    for (const auto& member : family)
      CHECK(member.iterations == (member.hidden == options.max_hidden ? 7 : 2));
  }
  options.last_iterations = -1;
  CHECK_THROWS_WITH(grow(data, ConjugateGradient{}, options), mentions("last_iterations"));
}
