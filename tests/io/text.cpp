#include "accrete/io/text.hpp"

#include "support/catch.hpp"
#include "tables.hpp"

TEST_CASE("UTF-8 is checked as the standard defines it") {
  using accrete::detail::is_utf8;
  CHECK(is_utf8("plain \xC3\xA9 \xE2\x82\xAC \xF0\x9F\x98\x80"));
  CHECK_FALSE(is_utf8("caf\xE9"));
  CHECK_FALSE(is_utf8("\xC0\x80"));
  CHECK_FALSE(is_utf8("\xED\xA0\x80"));
  CHECK_FALSE(is_utf8("\xF4\x90\x80\x80"));
  CHECK_FALSE(is_utf8("\xE2\x82 "));
}

TEST_CASE("excerpts are short, whole characters, and harmless in a terminal") {
  using accrete::detail::excerpt;
  CHECK(excerpt("a\x1B[31m") == "'a?[31m'");
  const std::string cut = excerpt("a" + repeated("\xC3\xA9", 100));
  CHECK(cut.size() < 60);
  CHECK(accrete::detail::is_utf8(cut));
}
