#include "accrete/fit/teaching/sizes.hpp"

#include "support/fixtures.hpp"

TEST_CASE("a pupil's sizes keep a limit, and the last comes near it") {
  const Index limit = GENERATE(60, 200, 1500);
  Index size = 0;
  for (const Topology& topology : detail::growing_sizes(4, 2, limit)) {
    size = Architecture(4, topology, 2, activation_table<Tanh>).size();
    CHECK(size <= limit);
  }
  CHECK(4 * size > 3 * limit);
}
