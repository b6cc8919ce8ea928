#include "accrete/io/column_names.hpp"

#include "support/catch.hpp"
#include "tables.hpp"

TEST_CASE("columns are selected by names and globs") {
  using Positions = std::vector<accrete::Index>;
  const Texts names{"P1", "P2", "T", "size, mm", "a*b", "axb", "CO(GT)"};
  CHECK(accrete::select_columns(names, "T, P*,P1") == Positions{2, 0, 1});
  CHECK(accrete::select_columns(names, "size, mm,T") == Positions{3, 2});
  CHECK(accrete::select_columns(names, "a*b") == Positions{4});
  CHECK(accrete::select_columns(names, "a?b,*(GT)") == Positions{4, 5, 6});
  CHECK(accrete::select_columns(names, "").empty());
  CHECK_THROWS_WITH(accrete::select_columns(names, "Q*"), mentions("no column 'Q*'"));
}

TEST_CASE("an absent name gets the nearest as a suggestion") {
  const Texts names{"body_mass", "T", "CO(GT)"};
  CHECK(accrete::find_column(names, "Body_Mass") == 0);
  CHECK_THROWS_WITH(accrete::find_column(names, "t"), mentions("Did you mean 'T'?"));
  CHECK_THROWS_WITH(accrete::find_column(names, "body mas"), mentions("Did you mean 'body_mass'?"));
  CHECK_THROWS_WITH(accrete::find_column(names, "CO"), mentions("Did you mean 'CO(GT)'?"));
  CHECK_THROWS_WITH(accrete::find_column(names, "zzzz"),
                    mentions("The columns are 'body_mass', 'T'"));
}
