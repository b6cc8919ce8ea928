#include "accrete/io/table/line_reader.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("any line ends are read, with or without a byte-order mark") {
  const std::string text = GENERATE("a,b\n1,2\n3,4\n", "a,b\r\n1,2\r\n3,4", "a,b\r1,2\r3,4\r",
                                    "a,b\r\n1,2\r3,4\n", "\xEF\xBB\xBF\"a\",b\n1,2\n3,4\n");
  const auto table = table_of(text);
  CHECK(numbers_of(table, "a") == Numbers{1, 3});
  CHECK(table.lines[1] == 3);
}

TEST_CASE("a CRLF split between two reads is one line end") {
  const int shift = GENERATE(1, 2, 3);
  const auto table = table_of(repeated("a", shift) + "\r\n" + repeated("1\r\n", 150'000));
  CHECK(table.lines[table.rows() - 1] == 150'001);
}

TEST_CASE("other encodings are named") {
  using namespace std::string_literals;
  CHECK_THROWS_WITH(table_of("a,b\n1,x\n2,caf\xE9\n"), mentions("line 3 is not UTF-8"));
  CHECK_THROWS_WITH(table_of("\xFF\xFE"
                             "a\0,\0b\0"s),
                    mentions("UTF-16"));
  CHECK_THROWS_WITH(table_of("a\0,\0b\0\n\0"s), mentions("UTF-16"));
}

TEST_CASE("files that are not text are named") {
  CHECK_THROWS_WITH(table_of("PK\3\4" + repeated("x", 26) + "a.npy"), mentions(".npz"));
  CHECK_THROWS_WITH(table_of("PK\3\4 xl/"), mentions("workbook"));
  CHECK_THROWS_WITH(table_of("MATLAB 5.0 MAT-file"), mentions("writetable"));
  CHECK_THROWS_WITH(table_of("\x1F\x8B"), mentions("gzip -dc"));
}

TEST_CASE("a line past the limit is refused") {
  CHECK_THROWS_WITH(table_of(std::string(accrete::table_limits::row_bytes + 1, 'x')),
                    mentions("longer than the limit"));
}
