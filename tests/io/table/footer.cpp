#include "accrete/io/table/footer.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("totals and remarks are left out at the end only") {
  const auto table = table_of("k,x\na,1\nb,2\nc,4\nTotal,7\n,\nSource: us\n");
  CHECK(numbers_of(table, "x") == Numbers{1, 2, 4});
  CHECK_THAT(notes_of(table), mentions("line 5"));
  CHECK(numbers_of(table_of("k,x\na,1\nTotal,2\nb,3\nTotal,4\n"), "x") == Numbers{1, 2, 3, 4});
  CHECK_THROWS_WITH(table_of("k,x\na,1\nremark\nb,3\n"), mentions("line 3"));
}

TEST_CASE("a footer or a comment does not spoil a column of numbers") {
  CHECK(numbers_of(table_of("x,y\n1,1\n#remark\n2,1\n4,1\n8,1\nTotal,4\nMean,1\n"), "x") ==
        Numbers{1, 2, 4, 8});
}

TEST_CASE("labels that sort last are not a footer") {
  CHECK(table_of("k,x\na,1\ntotal,2\ntotal,3\n").rows() == 3);
  CHECK(table_of("k,x\npoor,1\naverage,2\n").rows() == 2);
}
