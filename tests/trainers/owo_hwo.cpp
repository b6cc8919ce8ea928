#include "support/fixtures.hpp"

TEST_CASE("OWO-HWO is invariant to affine maps of the inputs") {
  const auto factor =
      GENERATE(OwoHwo::Factor::adaptive, OwoHwo::Factor::taylor, OwoHwo::Factor::per_unit);
  const auto data = smooth_data(120, 4, 2);
  const AffineMap affine{.input_centre = random_vector(4, 5, 10),
                         .input_mix = random_table(4, 4, 6)};
  const Dataset<double> mixed(mapped(data.source(), affine));
  auto on_mixed = make_mlp(mixed, {.hidden = {5}});
  Mlp<double> on_plain(fold(on_mixed.network(), affine));
  const Report a = train(on_mixed, mixed, OwoHwo{factor}, {.max_iterations = 15});
  const Report b = train(on_plain, data, OwoHwo{factor}, {.max_iterations = 15});
  REQUIRE(a.history.size() == b.history.size());
  for (std::size_t i = 0; i < a.history.size(); ++i)
    CHECK(a.history[i].mse == Approx(b.history[i].mse).epsilon(1e-6));
}
