#include "accrete/io/row_reader.hpp"

#include "support/catch.hpp"
#include "support/shared.hpp"
#include "tables.hpp"

TEST_CASE("rows are streamed with their lines") {
  std::istringstream input(",x,k\n# note\n0,1.5,a\n\n,,\n1,NA,NA\n2,oops,b\n3,4,c\n");
  accrete::RowReader rows(input);
  CHECK(rows.names() == Texts{"x", "k"});
  REQUIRE(rows.next());
  CHECK(rows.number(0) == 1.5);
  CHECK(rows.cell(1) == "a");
  REQUIRE(rows.next());
  CHECK(rows.line() == 6);
  CHECK(accrete::is_nan(rows.number(0)));
  CHECK(rows.is_missing(1));
  REQUIRE(rows.next());
  CHECK_THROWS_WITH(rows.number(0), mentions("line 7, column 'x': 'oops'"));
  REQUIRE(rows.next());
  CHECK(rows.number(0) == 4);
  CHECK_FALSE(rows.next());
}

TEST_CASE("a stream does not guess at an ambiguous number") {
  std::istringstream input("x;y\n1,234;1\n");
  accrete::RowReader rows(input);
  REQUIRE(rows.next());
  CHECK_THROWS_WITH(rows.number(0), mentions("TableOptions::decimal"));
}

TEST_CASE("a row of the wrong width is an error") {
  CHECK_THROWS_WITH(table_of("a,b,c\n1,2,3\n4,5\n6,7,8\n"), mentions("line 3 has 2 cells, not 3"));
  CHECK_THROWS_WITH(table_of("a,b\n1,2\n4,5,5\n6,7\n"), mentions("line 3 has 3 cells"));
  CHECK_THROWS_WITH(table_of("a,b,\n1,2,\n4,5,5,\n6,7,\n"), mentions("line 3 has 4 cells"));
  CHECK(table_of("a,b,,\n1,2,,\n3,4\n").names() == Texts{"a", "b"});
  CHECK(table_of("a,b\n1,2,\n3,4,\n").names() == Texts{"a", "b"});
}

TEST_CASE("a cell may start with #") {
  const auto table = table_of("k,x\n#1,1\n#remark\n# remark, \"too\n#2,2\n");
  CHECK(table.use("k").levels == Texts{"#1", "#2"});
  CHECK_THAT(notes_of(table), mentions("2 comment lines"));
}

TEST_CASE("files are opened by path") {
  const TemporaryFile file("x\n1\n");
  CHECK(accrete::read_table(file.path).rows() == 1);
  CHECK_THROWS_WITH(accrete::read_table(file.path / "absent.csv"), mentions("absent.csv"));
  CHECK_THROWS_WITH(accrete::read_table(file.path.parent_path()), mentions("cannot read"));
}

TEST_CASE("the csv-spectrum cases give the strings of their JSON", "[may_skip]") {
  const auto folder = shared_file("files/csv-spectrum");
  if (!folder) return;
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    auto path = entry.path();
    if (path.extension() != ".csv") continue;
    Texts read;
    for (accrete::RowReader rows(path); rows.next();) {
      for (std::size_t c = 0; c < rows.names().size(); ++c) {
        read.insert(read.end(), {rows.names()[c], std::string(rows.cells()[c])});
      }
    }
    Texts expected;
    std::ifstream json(path.replace_extension(".json"));
    for (char c = 0; json.get(c);) {
      if (c != '"') continue;
      std::string& text = expected.emplace_back();
      while (json.get(c) && c != '"') {
        const bool is_escaped = c == '\\' && json.get(c);
        text += is_escaped && c == 'n' ? '\n' : is_escaped && c == 'r' ? '\r' : c;
      }
    }
    CAPTURE(path);
    CHECK(read == expected);
  }
}
