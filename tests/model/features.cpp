#include "accrete/model/features.hpp"

#include "support/fixtures.hpp"

TEST_CASE("features stand in for what is missing or unknown") {
  const Encoding encoding{
      {{.name = "x"}, {.name = "k", .levels = {"a", "b", "never"}, .shares = {0.75, 0.25, 0}}}};
  const std::vector<Feature> features{
      Feature::ramp(0, 2, 6), {0, Feature::Kind::absence}, {1, Feature::Kind::level, 1}};
  const Matrix given{{3, missing, 1e300, -5}, {1, 0, 2, missing}};
  Buffer<double> raw(2, 4);
  Buffer<double> out(3, 4);
  copy(panel(given), raw.view());
  encode(features, encoding, raw.view(), out.view());
  CHECK(to_matrix(out.view()) == Matrix{{0.25, 0, 1, 0}, {0, 1, 0, 0}, {1, 0, 0.25, 0.25}});
  CHECK(features[0].slope(encoding.inputs[0], 3) == 0.25);
  CHECK(features[1].slope(encoding.inputs[0], 3) == 0);
}
