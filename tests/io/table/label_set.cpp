#include "accrete/io/table/label_set.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

namespace {

/// A column k of `prefix`0`suffix`, `prefix`1`suffix`, ... beside a column of ones.
std::string numbered_labels(const std::string& prefix, int count, const std::string& suffix = "") {
  std::string text = "k,x\n";
  for (int i = 0; i < count; ++i) text.append(prefix + std::to_string(i)).append(suffix + ",1\n");
  return text;
}

}  // namespace

TEST_CASE("labels that seldom repeat are text, unless the user says otherwise") {
  const std::string text = numbered_labels("S", 30);
  CHECK(table_of(text).columns[0].type == accrete::ColumnType::text);
  CHECK_THROWS_WITH(table_of(text).use("k"), mentions("TableOptions::categories"));
  CHECK(table_of(text, {.categories = {"k"}}).use("k").levels.size() == 30);
}

TEST_CASE("free text past the limits is not kept") {
  const auto table = table_of(numbered_labels(repeated("w", 5000), 1000), {.categories = {"k"}});
  CHECK_THROWS_WITH(table.use("k"), mentions("limited to"));
  CHECK(table.columns[0].values.size() == 0);
  CHECK(table.use("x").values.size() == 1000);
}

TEST_CASE("many numbers with a unit or a marker are not a category") {
  CHECK_THROWS_WITH(table_of(numbered_labels("", 30, " mm")).use("k"), mentions("'0 mm'"));
  CHECK_THROWS_WITH(table_of(numbered_labels("", 30) + repeated("ND,1\n", 90)).use("k"),
                    mentions("TableOptions::missing"));
  CHECK(table_of(numbered_labels("", 3, " min")).use("k").levels.size() == 3);
}

TEST_CASE("a lone label is noted, and one that is nearly another is a question") {
  const std::string text = "k,x\n" + repeated("male,1\nfemale,2\n", 20);
  CHECK_THROWS_WITH(table_of(text + "Male,1\nMale,1\n").use("k"),
                    mentions("line 42, column 'k': 'Male' is nearly 'male'"));
  CHECK(table_of(text + "Male,1\n", {.categories = {"k"}}).use("k").levels.size() == 3);
  CHECK_THAT(notes_of(table_of(text + "mael,1\n")), mentions("'mael'"));
  CHECK(table_of(text).notes.size() == 1);
}
