#include <cstdlib>

#include "support/fixtures.hpp"

TEST_CASE("kernels run with the set that the environment pins, or else with the widest") {
  const char* pinned = std::getenv("ACCRETE_INSTRUCTIONS");
  CHECK(name_of(instructions()) == (pinned != nullptr ? pinned : name_of(widest_instructions())));
  CHECK(dispatch<float>([]<class P>() { return P::Set::name; }) == instructions());
  CHECK(dispatch<double>([]<class P>() { return P::lanes; }) == lanes<double>());
}

TEST_CASE("the set cannot change once memory has been padded for it") {
  const Instructions chosen = instructions();
  CHECK_NOTHROW(pin_instructions(chosen));
  const auto other = chosen == Instructions::avx2 ? Instructions::baseline : Instructions::avx2;
  CHECK_THROWS_WITH(
      pin_instructions(other),
      mentions(is_available(other) ? "before the library is first used" : "cannot be pinned"));
  CHECK(instructions() == chosen);
}
