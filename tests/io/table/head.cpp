#include "accrete/io/table/head.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("the separator is found") {
  const std::string text = GENERATE(
      "a,b\n1.5,2\n3,4\n", "a;b\n1,5;2\n3;4\n", "a\tb\n1.5\t2\n3\t4\n", "a|b\n1.5|2\n3|4\n",
      " a   b\n1.5  2 \n3\t4\n", "a, b\n1.5, 2\n3, 4\n", "a b\n1,5 2\n3 4\n",
      "a,\tb\n1.5,\t2\n3,\t4\n", "sep=;\na;b\n1.5;2\n3;4\n", "a,b\n\"1,5\",\"2\"\n3,4\n");
  CAPTURE(text);
  const auto table = table_of(text);
  CHECK(table.names() == Texts{"a", "b"});
  CHECK(numbers_of(table, "a") == Numbers{1.5, 3});
}

TEST_CASE("other separators inside cells do not mislead") {
  CHECK(numbers_of(table_of("1,5;2,5\n3,5;4,5\n"), "c2") == Numbers{2.5, 4.5});
  CHECK(numbers_of(table_of("1,5 2,5\n3,5 4,5\n"), "c2") == Numbers{2.5, 4.5});
  CHECK(table_of("size, mm;k\n1,5;a b\n2,5;c d\n").names() == Texts{"size, mm", "k"});
  CHECK(table_of("tags,x\na;b,1\nc;d,2\n").names() == Texts{"tags", "x"});
  CHECK(table_of("time stamp,x\n2024-01-01 10:00,1\n").names() == Texts{"time stamp", "x"});
  CHECK(table_of("1 2\t\"a b\"\n3 4\t\"c d\"\n").columns.size() == 3);
  CHECK(table_of("a b,c\n1 2,3\n", {.separator = ' '}).names() == Texts{"a", "b,c"});
}

TEST_CASE("a table may have one column") {
  CHECK(numbers_of(table_of("x\n1,5\n2,5\n"), "x") == Numbers{1.5, 2.5});
  CHECK(numbers_of(table_of("wind speed\n1\n2\n3\n"), "wind speed") == Numbers{1, 2, 3});
  CHECK(numbers_of(table_of("1\n2\n"), "c1") == Numbers{1, 2});
  CHECK(table_of("diet\nlow fat\nno fat\n").use("diet").levels == Texts{"low fat", "no fat"});
}
