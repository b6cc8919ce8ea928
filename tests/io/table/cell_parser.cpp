#include "accrete/io/table/cell_parser.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("the usual spellings of a missing value are known") {
  const auto table = table_of("x,y\n1,1\n,1\nNA,1\nn/a,1\n?,1\nNaN,1\n#N/A,1\n-,1\nNone,1\n2,1\n");
  CHECK(table.rows() == 10);
  CHECK(table.use("x").missing_count == 8);
}

TEST_CASE("the user's markers match by value") {
  const auto table =
      table_of("x;k\n1,5;a\n-200,0;ND\n-2e2;-200,0\nND;b\n", {.missing = {"-200", "ND"}});
  CHECK(numbers_of(table, "x") == Numbers{1.5, gap, gap, gap});
  CHECK(numbers_of(table, "k") == Numbers{0, gap, gap, 1});
}

TEST_CASE("the order of day and month comes from the column or the user") {
  const std::string open = "d,x\n" + repeated("01/02/1970,1\n", 2000);
  CHECK_THROWS_WITH(table_of(open).use("d"),
                    mentions("line 2") && mentions("DateOrder::day_first"));
  CHECK(table_of(open).use("x").values.size() == 2000);
  CHECK(table_of(open + "13/02/1970,1\n").use("d").values[0] == 31 * 86400);
  CHECK(table_of(open + "02/13/1970,1\n").use("d").values[0] == 86400);
  CHECK(table_of(open, {.dates = accrete::DateOrder::day_first}).use("d").values[0] == 31 * 86400);
  CHECK_THROWS_WITH(table_of(open + "13/02/1970,1\n02/13/1970,1\n").use("d"),
                    mentions("line 2003"));
}
