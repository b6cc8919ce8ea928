#include "accrete/io/table/arff.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("an ARFF file declares its names and its labels") {
  const std::string head =
      "%a note\n@RELATION r\n@attribute 'flow rate' REAL\n"
      "@attribute\tstages\t{1,2}\n@Attribute make{'a, b',c}\n\n@DATA\n";
  const auto table = table_of(head + "1.234,2,'a, b'\n%more\n?,1,c\n%\n");
  CHECK(table.names() == Texts{"flow rate", "stages", "make"});
  CHECK(numbers_of(table, "flow rate") == Numbers{1.234, gap});
  CHECK(table.use("stages").levels == Texts{"1", "2"});
  CHECK(table.use("make").levels == Texts{"a, b", "c"});
  CHECK_THROWS_WITH(table_of(head + "{0 1, 1 2, 2 c}\n"), mentions("line 8 is a sparse row"));
  CHECK_THROWS_WITH(table_of("@relation r\n@data\n1\n"), mentions("no attribute"));
}
