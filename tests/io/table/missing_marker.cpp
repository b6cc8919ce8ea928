#include "accrete/io/table/missing_marker.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"
#include "support/shared.hpp"

namespace {

/// Fifty values from `low` in steps of `step`, and `count` of `extra`.
accrete::Column column_with(double low, double step, double extra, int count) {
  accrete::Column column{"x", accrete::ColumnType::number, accrete::Vector(50 + count)};
  for (int i = 0; i < 50 + count; ++i) column.values[i] = i < 50 ? low + step * i : extra;
  return column;
}

}  // namespace

TEST_CASE("a spike far from the other values is suspected") {
  using accrete::find_missing_marker;
  const auto marker = find_missing_marker(column_with(5, 40, -200, 3));
  REQUIRE(marker);
  CHECK(marker->value == -200);
  CHECK(marker->count == 3);
  CHECK_THAT(marker->message,
             mentions("TableOptions::missing=-200") && mentions("Roles::real=-200"));
  CHECK(find_missing_marker(column_with(-5, 1, 9999, 1)));
  CHECK(find_missing_marker(column_with(-5, 1, -999.9, 1)));
  CHECK(find_missing_marker(column_with(1000, 0.5, 0, 4)));
  CHECK_FALSE(find_missing_marker(column_with(5, 40, -200, 3), Numbers{-200}));
}

TEST_CASE("outliers, bounds and codes are not suspected") {
  using accrete::find_missing_marker;
  CHECK_FALSE(find_missing_marker(column_with(0, 1, 731, 1)));
  CHECK_FALSE(find_missing_marker(column_with(0, 2, 99, 9)));
  CHECK_FALSE(find_missing_marker(column_with(5, 1, 0, 30)));
  CHECK_FALSE(find_missing_marker(column_with(1, 0, -1, 50)));
  CHECK_FALSE(find_missing_marker(column_with(98, 0, 99, 50)));
}

TEST_CASE("the public sets have no marker, except the gas sensors", "[may_skip]") {
  const auto folder = shared_file("data");
  const auto sensors = shared_file("files/AirQualityUCI.csv");
  if (!folder || !sensors) return;
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    if (entry.path().extension() != ".csv") continue;
    for (const accrete::Column& column : accrete::read_table(entry.path()).columns) {
      CAPTURE(entry.path(), column.name);
      CHECK_FALSE(accrete::find_missing_marker(column));
    }
  }
  const auto raw = accrete::read_table(*sensors);
  const auto declared = accrete::read_table(*sensors, {.missing = {"-200"}});
  for (const accrete::Column& column : raw.columns) {
    CAPTURE(column.name);
    CHECK(accrete::find_missing_marker(column).has_value() == column.is_feature());
    CHECK_FALSE(accrete::find_missing_marker(declared.use(column.name)));
  }
}
