#include "accrete/io/table/table_options.hpp"

#include "accrete/io/task.hpp"
#include "io/tables.hpp"

TEST_CASE("messages call options by the names that a program gives them") {
  using namespace accrete;
  const TableOptions options{.option_names = {.decimal = "/mark", .targets = "/predict"}};
  std::istringstream text("a\tb\n1.046\t1\n955\t2\n");
  const Table table = read_table(text, options);
  CHECK_THROWS_WITH(table.use("a"), mentions("/mark . or /mark ,"));
  CHECK_THROWS_WITH(make_task({.table = table}, {}), mentions("with /predict."));
}
