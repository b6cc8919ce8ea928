// A process can choose its instructions only once, so this test is a program of its own.

#include <accrete/kernel/dispatch.hpp>

#include "support/catch.hpp"

TEST_CASE("a first pin chooses the set, and one that was refused chooses nothing") {
  using namespace accrete;
  if (detail::widest_instructions() < Instructions::avx512)
    CHECK_THROWS_WITH(pin_instructions(Instructions::avx512), mentions("cannot be pinned"));
  pin_instructions(detail::BuildSet::name);
  CHECK(instructions() == detail::BuildSet::name);
  CHECK(detail::lanes<float>() == Pack<float>::lanes);
}
