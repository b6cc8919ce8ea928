#include "support/fixtures.hpp"

TEMPLATE_TEST_CASE("row-major tables of any width read as they are", "", float, double) {
  const Index width = GENERATE(1, 3, 7, 8, 16, 21, 40);
  const Index rows = GENERATE(1, 17, 256, 259, 530);
  const MatrixOf<TestType> table = random_table(rows, width + 3, 1).template cast<TestType>();
  const MatrixOf<TestType> dense = table.leftCols(width);
  const auto check = [&](const auto& x) {
    const auto data = Dataset<TestType>::view(x, table.rightCols(3));
    const Buffer<TestType> fields = read_all<TestType>(*data.source());
    TableOf<TestType> read(rows, width + 4);
    copy(fields.view(), panel(read.data(), width + 4, rows));
    CHECK(read.leftCols(3) == table.rightCols(3));
    CHECK(read.rightCols(width) == dense);
  };
  check(dense);
  check(table.leftCols(width));
}

TEST_CASE("rows are copied into the cache only if they fit") {
  double value = 1;
  const auto repeated = [&](Index rows) {
    using Columns = StoredRows<double>::Columns;
    return make_rows<StoredRows<double>>(Columns{rows, {{&value, 0}}, {{&value, 0}}});
  };
  const Dataset<double> kept(cached<double>(repeated(10)));
  value = 2;
  CHECK(kept.x().sum() == 10);
  const Rows many = repeated(cache_bytes / 24 + 1);
  CHECK(cached<double>(many) == many);
}
