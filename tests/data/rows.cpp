#include "support/fixtures.hpp"

TEST_CASE("a source is shown in order, and centred before it is rounded to float") {
  const Vector counts = Vector::LinSpaced(600, 0, 599);
  const Dataset<double> data{counts.array() + 1e12, zeros(600)};
  const Rows rows = mapped(data.source(), {.input_centre = filled(1, 1e12)});
  std::vector<Index> firsts;
  for_each_block(*rows, [&](Index first, Panel<double> block) {
    firsts.push_back(first);
    CHECK(block(2, 0) == counts[first]);
  });
  CHECK(firsts == std::vector<Index>{0, 256, 512});
  CHECK(read_all<float>(*rows).view()(2, 599) == 599);
}
