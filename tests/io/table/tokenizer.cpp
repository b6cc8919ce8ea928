#include "accrete/io/table/tokenizer.hpp"

#include "io/tables.hpp"
#include "support/catch.hpp"

namespace {

Texts tokens_of(const std::string& text, char separator = ',') {
  std::istringstream input(text);
  accrete::detail::LineReader lines(input);
  accrete::detail::Tokenizer tokens(separator);
  lines.next();
  tokens.split(lines);
  return {tokens.cells.begin(), tokens.cells.end()};
}

}  // namespace

TEST_CASE("cells are split and trimmed") {
  CHECK(tokens_of("a, b ,,c,") == Texts{"a", "b", "", "c", ""});
  CHECK(tokens_of("\ta\t\t b", '\t') == Texts{"", "a", "", "b"});
  CHECK(tokens_of("  1   2\t\"x y\"  ", ' ') == Texts{"1", "2", "x y"});
}

TEST_CASE("quotes follow RFC 4180") {
  CHECK(tokens_of(R"("a,b", "say ""hi""","")") == Texts{"a,b", R"(say "hi")", ""});
  CHECK(tokens_of("x,\"one\r\n\r\ntwo\",y") == Texts{"x", "one\r\n\r\ntwo", "y"});
  CHECK(tokens_of(R"(5" nail,"Big" Joe)") == Texts{R"(5" nail)", R"("Big" Joe)"});
}

TEST_CASE("earlier cells survive a quote that outlasts the buffer") {
  const std::string inside = repeated("line\n", 50'000) + "end";
  CHECK((tokens_of("first,\"" + inside + "\",last") == Texts{"first", inside, "last"}));
}

TEST_CASE("a stray quote does not swallow rows") {
  CHECK_THROWS_WITH(table_of("a,b\n1,\"x\n2,y\n"), mentions("line 2 opens a quote"));
  CHECK_THROWS_WITH(table_of("a,b\n1,\"x\n2,\"y\n"), mentions("line 2 opens a quote"));
}

TEST_CASE("too many columns are refused") {
  CHECK_THROWS_WITH(table_of(repeated("1,", 100'000) + "1\n"), mentions("100000 columns"));
}
