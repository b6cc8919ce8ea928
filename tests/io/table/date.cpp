#include "accrete/io/table/date.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

TEST_CASE("dates are seconds since 1970") {
  constexpr double tenth_of_march_2004 = 1078876800;
  const auto parse = [](const std::string& text) {
    return accrete::detail::parse_date(text, accrete::DateOrder::day_first);
  };
  for (const char* day : {"2004-03-10", "2004/3/10", "10/03/2004", "10/3/04", "10.03.2004",
                          "10-Mar-2004", "10 March 2004", "Mar 10, 2004"}) {
    CAPTURE(day);
    CHECK(parse(day) == tenth_of_march_2004);
  }
  for (const char* moment : {"2004-03-10T18:00:00Z", "10/03/2004 6:00 PM", "10/03/2004 18.00.00",
                             "2004-03-10 19:30:00.000+01:30", "2004-03-10 13:00 -0500",
                             "20040310T180000Z", "20040310T1900+01", "2004-03-10T18"}) {
    CAPTURE(moment);
    CHECK(parse(moment) == tenth_of_march_2004 + 18 * 3600);
  }
  for (const char* other :
       {"2023-02-29", "1.2.3", "10 11 12", "2004-03-10 25:00", "2004-03-10x", "2004-13", "20040310",
        "2004-03-10T18:00+99:99", "2004-03-10T18:00+01:"}) {
    CAPTURE(other);
    CHECK_FALSE(parse(other));
  }
  CHECK(parse("2004-03") == tenth_of_march_2004 - 9 * 86400);
}

TEST_CASE("times of day are seconds since midnight") {
  using accrete::detail::parse_time;
  CHECK(parse_time("0:01:02.5") == 62.5);
  CHECK(parse_time("12:30 AM") == 1800);
  CHECK_FALSE(parse_time("10:61"));
  CHECK_FALSE(parse_time("10:00-11:00"));
}
