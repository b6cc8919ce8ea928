#include "accrete/io/table/decimal_marks.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("one column can show the decimal mark for another") {
  CHECK(numbers_of(table_of("a;b\n1,234;2,5\n"), "a") == Numbers{1.234});
  CHECK(numbers_of(table_of("a;b\n1.234;2,5\n"), "a") == Numbers{1234});
  CHECK(numbers_of(table_of("a,b\n\"1,234\",2.5\n"), "a") == Numbers{1234});
  CHECK(numbers_of(table_of("a,b\n1.234,2\n955,3\n"), "a") == Numbers{1.234, 955});
}

TEST_CASE("a column may have its own decimal mark, but one cell may not") {
  const auto table = table_of("a;b;c;d\n1,5;1.5;1.5;1,5\n2,5;2.5;2;2,5\n3,5;3.5;3;3,5\n");
  CHECK(numbers_of(table, "a") == Numbers{1.5, 2.5, 3.5});
  CHECK(numbers_of(table, "b") == Numbers{1.5, 2.5, 3.5});
  CHECK_THROWS_WITH(table.use("c"), mentions("line 2") && mentions("TableOptions::decimal"));
}

TEST_CASE("an ambiguous number waits for a deciding cell or the user") {
  const std::string open = "a;b\n" + repeated("1,234;7\n", 2000);
  CHECK_THROWS_WITH(table_of(open).use("a"),
                    mentions("'1,234'") && mentions("TableOptions::decimal"));
  CHECK(table_of(open).use("b").values[0] == 7);
  CHECK(table_of(open + "2,5;7\n").use("a").values[0] == 1.234);
  CHECK(table_of(open + "2.5;7\n").use("a").values[0] == 1234);
  CHECK(table_of(open, {.decimal = ','}).use("a").values[0] == 1.234);
  CHECK(table_of(open + "2,5;7\n", {.missing = {"1.234"}}).use("a").missing_count == 2000);
}

TEST_CASE("hundreds beside three decimals cast doubt on the mark") {
  CHECK_THROWS_WITH(table_of("a\tb\n1.046\t1\n955\t2\n").use("a"),
                    mentions("TableOptions::decimal"));
}
