#include "accrete/io/csv_writer.hpp"

#include "support/catch.hpp"
#include "tables.hpp"

namespace {

template <class T>
std::string written(const T& value) {
  std::ostringstream output;
  accrete::CsvWriter(output).cell(value).end_row();
  return output.str().substr(0, output.str().size() - 1);
}

}  // namespace

TEST_CASE("numbers are written in their shortest form") {
  CHECK(written(0.1) == "0.1");
  CHECK(written(0.1F) == "0.1");
  CHECK(written(100000) == "100000");
  CHECK(written(accrete::missing) == "NA");
}

TEST_CASE("a formula stays text, and a number stays a number") {
  CHECK(written("=1+1") == "'=1+1");
  CHECK(written("@SUM(A1)") == "'@SUM(A1)");
  CHECK(written("-1+2") == "'-1+2");
  CHECK(written("-inf") == "'-inf");
  CHECK(written("\t1") == "\"'\t1\"");
  CHECK(written(" =A1") == "\"' =A1\"");
  CHECK(written("-1") == "-1");
  CHECK(written("+1.5") == "+1.5");
  CHECK(written("a=b") == "a=b");
}

TEST_CASE("what is written reads back") {
  const Texts names{"# a,b", "say \"hi\"", "two\nlines"};
  std::ostringstream output;
  accrete::CsvWriter csv(output);
  csv.cells(names).end_row();
  csv.cell(1.0 / 3).cell("").cell(-accrete::huge).end_row();
  const auto table = table_of(output.str());
  CHECK(table.names() == names);
  CHECK(table.use(0).values[0] == 1.0 / 3);
  CHECK(table.use(2).values[0] == -accrete::huge);
}

TEST_CASE("a failed write is an error") {
  std::ofstream closed;
  CHECK_THROWS_WITH(accrete::CsvWriter(closed).cell(1).end_row(), mentions("cannot write"));
}
