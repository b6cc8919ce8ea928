#include "accrete/io/table/column.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("a level is found by its text or its value") {
  const Texts levels{"1", "2.0", "many"};
  CHECK(accrete::find_level(levels, "many") == 2);
  CHECK(accrete::find_level(levels, "2") == 1);
  CHECK_FALSE(accrete::find_level(levels, "3"));
  CHECK_FALSE(accrete::find_level(levels, "few"));
}
