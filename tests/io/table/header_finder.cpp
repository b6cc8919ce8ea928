#include "accrete/io/table/header_finder.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("titles, group names and units are left out, and noted") {
  const std::string top =
      GENERATE("Run 7\nk,x,y\n", "Run 7,,\n,,\nk,x,y\n", "Exported,2024-01-01,\nk,x,y\n",
               "Who,Size,Size\nk,x,y\n", "k,x,y\n,mm,kg\n", "k,x,y\n-,[mm],[kg]\n", "k,x,y\n,-,\n",
               "k,x,y\n-,-,-\n", "Log,hut,4711,v2,daily\nk,x,y\n,mm,kg\n,Avg,Max\n",
               "Log,hut,4711\nk,x,y\n");
  CAPTURE(top);
  const auto table = table_of(top + "a,1,2\nb,3,4\na,5,6\n");
  CHECK(table.names() == Texts{"k", "x", "y"});
  CHECK(numbers_of(table, "x") == Numbers{1, 3, 5});
  CHECK_THAT(notes_of(table), mentions("left out"));
}

TEST_CASE("a first row of data is neither a header nor units") {
  CHECK(table_of("a,1,2\nb,3,4\n").rows() == 2);
  CHECK(table_of("a,NA,NA\nb,3,4\nc,5,6\n").rows() == 3);
  CHECK(table_of("x,y\nNA,NA\n1,2\n3,4\n").rows() == 3);
  CHECK(table_of("x,y\n-,-\n1,-\n3,4\n").rows() == 3);
  CHECK(table_of("p,q\nr,q\np,s\n").rows() == 3);
  CHECK_THROWS_WITH(table_of("k,x\na,1O\nb,2\nc,3\n").use("x"), mentions("line 2"));
  CHECK_THROWS_WITH(table_of("k,x,y\na,1O,\nb,2,3\nc,3,4\n").use("x"), mentions("line 2"));
  CHECK_THROWS_WITH(table_of("1O,2,7\n4,5,6\n7,8,9\n").use("c1"), mentions("TableOptions::header"));
}

TEST_CASE("settings above the names are left out, however many and however like data") {
  const std::string top =
      GENERATE(repeated("gain 2\n", 15), std::string("Rate\t10\t10\nZero\t0\t0\n*end*\n"));
  const auto table =
      table_of(top + "t\tu (V)\tv\n0.125\t1.25\t7.75\n0.375\t2.25\t8.75\n0.625\t3.25\t9.75\n");
  CHECK(table.names() == Texts{"t", "u (V)", "v"});
  CHECK(numbers_of(table, "u (V)") == Numbers{1.25, 2.25, 3.25});
}

TEST_CASE("settings that would make a table under another separator do not decide it") {
  const std::string top =
      "Version\t2\t\nTime\t10:15:30.1234567165374755859\t\nStep\t0.001000\t\n*end*\n";
  const auto table = table_of(top + "t\tu\tComment\n" + repeated("0.5\t1.5\n", 5));
  CHECK(table.names() == Texts{"t", "u"});
  CHECK(table.rows() == 5);
}

TEST_CASE("rows above a second header are never taken for settings") {
  const auto table = table_of("x,y\n1,2\nx,y\n3,4\n5,6\n7,8\n9,9\n");
  CHECK_THROWS_WITH(table.use("x"), mentions("line 3"));
}

TEST_CASE("names may be numbers") {
  CHECK(table_of(",0,1\n0,5,6\n1,7,8\n").names() == Texts{"0", "1"});
  CHECK(table_of("0,1,2\n" + repeated("0.25,6,7\n", 4)).names() == Texts{"0", "1", "2"});
  CHECK(table_of("land,2019,2020,2021\n" + repeated("a,5,3,8\n", 4)).rows() == 4);
}

TEST_CASE("the user decides about the header") {
  CHECK(table_of("7,3\n1,2\n", {.header = true}).names() == Texts{"7", "3"});
  CHECK(table_of("a,b\nc,d\n", {.header = false}).rows() == 2);
  CHECK(table_of("1 2 3 4\nx y\n1 2\n", {.skip = 1}).names() == Texts{"x", "y"});
}
