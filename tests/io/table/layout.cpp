#include "accrete/io/table/layout.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("index columns are left out") {
  const std::string text = GENERATE(
      ",x,y\n0,5,6\n1,7,8\n", "\"\",\"x\",\"y\"\n\"1\",5,6\n\"2\",7,8\n", "x,y\nAnn,5,6\nBob,7,8\n",
      "\"x\" \"y\"\n\"1\" 5 6\n\"2\" 7 8\n", ",Unnamed: 0,x,y\n0,0,5,6\n1,1,7,8\n");
  CAPTURE(text);
  const auto table = table_of(text);
  CHECK(table.names() == Texts{"x", "y"});
  CHECK(numbers_of(table, "x") == Numbers{5, 7});
  CHECK_THAT(notes_of(table), mentions("index"));
}

TEST_CASE("an index of dates stays, but is no feature") {
  CHECK(table_of(",x\n1970-01-02,5\n").use("c1").type == accrete::ColumnType::date);
}

TEST_CASE("every column gets a name of its own") {
  CHECK(table_of("x,,x,x.1\n1,2,3,4\n").names() == Texts{"x", "c2", "x.2", "x.1"});
  CHECK(table_of("# x y\n1 2\n").names() == Texts{"x", "y"});
  CHECK(table_of("# of parts,y\n1,2\n").names() == Texts{"of parts", "y"});
  CHECK(table_of("# made by a program\n1 2\n").names() == Texts{"c1", "c2"});
}

TEST_CASE("FANN files say which columns are targets") {
  const auto table = table_of("2 2 1\n0 1 \n5\n1 0\n6\n");
  CHECK(table.targets == std::vector<accrete::Index>{2});
  CHECK(numbers_of(table, "c3") == Numbers{5, 6});
  CHECK(table.lines[1] == 4);
  CHECK_THROWS_WITH(table_of("3 2 1\n0 1\n5\n1 0\n6\n"), mentions("counts 3 patterns"));
  CHECK(table_of("7 3 3\n1 2 4\n4 5 7\n").rows() == 3);
  CHECK(table_of("1 1 1\n5\n6\n").targets.size() == 1);
}

TEST_CASE("a FANN file may break its lines anywhere") {
  const auto table =
      table_of(GENERATE("4 2 1\n0 0 5\n0 1 6\n1 0 7\n1 1 8\n", "4 2 1\n0 0 5 0 1 6 1 0 7 1 1 8\n",
                        "4 2 1\n0 0 5 0 1\n6 1 0 7 1\n1\n8\n"));
  CHECK(table.targets == std::vector<accrete::Index>{2});
  CHECK(numbers_of(table, "c3") == Numbers{5, 6, 7, 8});
  CHECK(table_of("4 2 1\n0 0 5\n0 1 6\n").rows() == 3);
}

TEST_CASE("names may stand in a comment that begins with a per cent sign") {
  CHECK(table_of("% Model: beam\n% gap     T (K)\n1.5    2\n3    4\n").names() ==
        Texts{"gap", "T (K)"});
  CHECK(table_of("% gap,T\n1.5,2\n3,4\n", {.header = true}).rows() == 2);
  CHECK(table_of("part,x\n% fat,1\nash,2\n% a remark\n% water,3\n").rows() == 3);
  CHECK(table_of("% fat,% water\n1.5,2\n3,4\n").names() == Texts{"% fat", "% water"});
}

TEST_CASE("rows may lack a last column for remarks, but no other") {
  const auto table = table_of("X\ta\tb\tComment\n\t1\t2\tstart\n\t3\t4\n\t5\t6\n");
  CHECK(table.names() == Texts{"a", "b"});
  CHECK(numbers_of(table, "b") == Numbers{2, 4, 6});
  CHECK_THROWS_WITH(table_of("a,b,c\n1,2\n3,4\n"), mentions("2 cells, not 3"));
}

TEST_CASE("patterns wrap over lines, given their length") {
  const std::string text = "1 2.5 3\n4 5\n\n6 7 8\n9 10\n";
  CHECK(numbers_of(table_of(text, {.columns = 5}), "c4") == Numbers{4, 9});
  CHECK_THROWS_WITH(table_of(text), mentions("TableOptions::columns"));
  CHECK_THROWS_WITH(table_of(text, {.columns = 4}), mentions("Check TableOptions::columns"));
  CHECK_THROWS_WITH(table_of(text + "11\n", {.columns = 5}), mentions("line 6"));
  CHECK(table_of("a b c\n1 2\n3\n4 5\n6\n7 8\n9\n", {.columns = 3}).use("c").values[2] == 9);
  CHECK(table_of("a,b\n1,2\n", {.columns = 2}).names() == Texts{"a", "b"});
}

TEST_CASE("a file without data says so") {
  CHECK_THROWS_WITH(table_of(""), mentions("empty"));
  CHECK_THROWS_WITH(table_of("a,b\n"), mentions("no rows"));
}
