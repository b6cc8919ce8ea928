#include "accrete/io/table.hpp"

#include "support/catch.hpp"
#include "support/shared.hpp"
#include "tables.hpp"

TEST_CASE("each row knows its line") {
  const auto table = table_of("x,k\n1,a\n\n2,a\n3,\"a\nb\"\n4,a\n5,a\n# note\n6,a\n");
  std::vector<accrete::Index> lines;
  for (accrete::Index row = 0; row < table.rows(); ++row) lines.push_back(table.lines[row]);
  CHECK(lines == std::vector<accrete::Index>{2, 4, 5, 7, 8, 10});
}

TEST_CASE("a date and a time of day make one number") {
  const auto table = table_of("Date,Time,x,k\n1970-01-02,01:00,7,a\n");
  CHECK(table.times("Date,Time")[0] == 90000);
  CHECK(table.times("x")[0] == 7);
  CHECK_THROWS_WITH(table.times("Date,x"), mentions("Roles::time"));
  CHECK_THROWS_WITH(table.times("k"), mentions("Roles::time"));
}

TEST_CASE("row numbers and ids are not features") {
  const auto table = table_of("X,case_id,id,step\n1,70,1,1\n2,31,1,2\n3,55,2,3\n4,12,2,4\n");
  CHECK(table.use("X").type == accrete::ColumnType::identifier);
  CHECK(table.use("case_id").type == accrete::ColumnType::identifier);
  CHECK(table.use("id").is_feature());
  CHECK(table.use("step").is_feature());
}

TEST_CASE("files as people saved them read as expected", "[may_skip]") {
  const auto listing = shared_file(GENERATE("files/expected.tsv", "instruments/expected.tsv"));
  if (!listing) return;
  for (accrete::RowReader expected(*listing); expected.next();) {
    const std::string file(expected.cell(0));
    CAPTURE(file);
    if (expected.cell(5).starts_with("--encoding")) continue;  // the program's tests read these
    const auto columns = static_cast<accrete::Index>(expected.number(2));
    const auto table = accrete::read_table(listing->parent_path() / file,
                                           {.columns = expected.is_missing(5) ? 0 : columns});
    CHECK(table.rows() == expected.number(1));
    REQUIRE(std::ssize(table.columns) == columns);
    const accrete::Column& column =
        expected.cell(3) == "last" ? table.use(columns - 1) : table.use(expected.cell(3));
    double sum = 0;
    for (const double x : column.values) sum += accrete::is_nan(x) ? 0 : x;
    CHECK(sum / (table.rows() - column.missing_count) == Approx(expected.number(4)).epsilon(1e-9));
  }
}
