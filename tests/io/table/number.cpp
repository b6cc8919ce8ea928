#include "accrete/io/table/number.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("numbers are read as people write them") {
  using accrete::detail::parse_number;
  CHECK(parse_number("-1.5e3", '.') == -1500);
  CHECK(parse_number("+.5", '.') == 0.5);
  CHECK(parse_number("3504.", '.') == 3504);
  CHECK(parse_number("1.5D+03", '.') == 1500);
  CHECK(parse_number("1e-999", '.') == 0);
  CHECK(parse_number("\u22122,5", ',') == -2.5);
  CHECK(parse_number("1,234,567.5", '.') == 1234567.5);
  CHECK(parse_number("-1.234,5", ',') == -1234.5);
  CHECK(parse_number("1\u00A0234,5", ',') == 1234.5);
}

TEST_CASE("what is nearly a number is not one") {
  const std::string text = GENERATE("", "-", ".", "--1", "+-1", "1e", "1e999", "inf", "nan", "0x10",
                                    "1,23", "0,123", "1234,567", "1.2.3", "12 mm", "1O");
  CHECK_FALSE(accrete::detail::parse_number(text, '.'));
}
