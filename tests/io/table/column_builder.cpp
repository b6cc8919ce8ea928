#include "accrete/io/table/column_builder.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("a category has sorted levels, spelt as in the file") {
  const auto table = table_of("k,x\nb,1\n007,1\nNone,1\n,1\nb,1\n");
  CHECK(table.use("k").levels == Texts{"007", "None", "b"});
  CHECK(numbers_of(table, "k") == Numbers{2, 0, 1, gap, 2});
  CHECK(table.use("k").missing_count == 1);
}

TEST_CASE("one typo or infinity stops only its own column, wherever it is") {
  const int above = GENERATE(3, 3000);
  const std::string cell = GENERATE("1O", "inf", "#DIV/0!", "2024-01-01");
  const auto table = table_of("x,y\n" + repeated("1.5,2\n", above) + cell + ",2\n2.5,2\n");
  CHECK(table.columns[0].type == accrete::ColumnType::number);
  CHECK_THROWS_WITH(table.use("x"),
                    mentions("line " + std::to_string(above + 2)) && mentions(cell));
  CHECK(table.use("y").values.size() == above + 2);
}

TEST_CASE("a typo is found below more numbers than a category may have") {
  std::string text = "x\n";
  for (int i = 0; i < 100'100; ++i) text += std::to_string(i) + '\n';
  CHECK_THROWS_WITH(table_of(text + "1O\n").use("x"), mentions("line 100102"));
}

TEST_CASE("the deciding cell may be far down") {
  const auto late = [](const std::string& early, const std::string& later) {
    return table_of("k;x\n" + repeated(early + ";1\n", 2000) + repeated(later + ";1\n", 3000));
  };
  CHECK(late("1.0", "a").use("k").levels == Texts{"1", "a"});
  CHECK(late("None", "mild").use("k").levels == Texts{"None", "mild"});
  CHECK(late("None", "mild").use("k").missing_count == 0);
  CHECK(late("None", "5").use("k").missing_count == 2000);
  CHECK(late("", "a").use("k").missing_count == 2000);
  CHECK(late("2", "2,5").use("k").values[4999] == 2.5);
  CHECK(late("", "1970-01-02").use("k").values[4999] == 86400);
}

TEST_CASE("numbers can be declared labels") {
  CHECK(table_of("zip,x\n08123,1\n10115,2\n", {.categories = {"z*"}}).use("zip").levels ==
        Texts{"08123", "10115"});
}

TEST_CASE("a named column without values is kept, and unusable") {
  CHECK_THROWS_WITH(table_of("a,b\n1,\n2,NA\n").use("b"), mentions("no values"));
}
