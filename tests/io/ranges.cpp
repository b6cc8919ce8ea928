#include "accrete/io/ranges.hpp"

#include "accrete/io/task/declared_roles.hpp"
#include "support/catch.hpp"

namespace typed_ranges {

using namespace accrete;

const NamedColumns inputs{
    "inputs", {"x1", "x2", "p (d<2)", "t:s", "alloy"}, {{4, {"brass", "steel"}}}};

std::string parsed(const std::string& list) {
  std::string text;
  for (const auto [column, low, high] : parse_ranges({list}, inputs, "ranges"))
    text += detail::concat(column, ' ', detail::describe_range(low, high), ';');
  return text;
}

TEST_CASE("ranges read as they are typed") {
  CHECK(parsed("x1=-5:10, x2 = 1e-3") == "0 from -5 to 10;1 0.001;");
  CHECK(parsed("x1=:2,x2=3:,") == "0 at most 2;1 at least 3;");
  CHECK(parsed("x*<=1,x2>-1") == "0 at most 1;1 at most 1;1 at least -1;");
  CHECK(parsed("p (d<2)>=4,t:s=1:2,alloy=steel") == "2 at least 4;3 from 1 to 2;4 1;");
}

TEST_CASE("a faulty range names its cause") {
  CHECK_THROWS_WITH(parsed("x3=1"), mentions("ranges takes inputs") && mentions("no column 'x3'"));
  CHECK_THROWS_WITH(parsed("x1=0,5"), mentions("items such as") && mentions("'5'"));
  CHECK_THROWS_WITH(parsed("x1=low"), mentions("needs a number for 'x1'"));
  CHECK_THROWS_WITH(parsed("alloy=tin"), mentions("brass"));
  CHECK_THROWS_WITH(parse_settings({"x1=0:1"}, inputs, "fixed"), mentions("one value for 'x1'"));
}

TEST_CASE("a trend is for all targets or for the one that it names") {
  const auto effects = [](const std::string& list) {
    std::string text;
    for (const auto [input, target] :
         detail::parse_effects({list}, inputs, {"targets", {"y", "z"}}, "rising"))
      text += detail::concat(input, '>', target, ';');
    return text;
  };
  CHECK(effects("x1,x2") == "0>-1;1>-1;");
  CHECK(effects("x2,z:x1,y:t:s") == "1>-1;0>1;3>0;");
  CHECK(effects("t:s") == "3>-1;");
  CHECK_THROWS_WITH(effects("y:x1,x2"), mentions("for one target or for all"));
  CHECK_THROWS_WITH(effects("x1:y"), mentions("rising takes targets"));
}

}  // namespace typed_ranges
