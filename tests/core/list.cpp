#include <accrete/core/list.hpp>
#include <accrete/core/pointers.hpp>
#include <cstdint>
#include <memory>
#include <stdexcept>

#include "support/catch.hpp"

namespace {

using accrete::detail::List;
using accrete::detail::Owned;

// A token's use count tells how many items are alive.
using Token = std::shared_ptr<int>;

TEST_CASE("a list destroys each of its items once") {
  const Token token = std::make_shared<int>();
  {
    auto list = List<Token>::of(3, token);
    List<Token> copy = list;
    CHECK(token.use_count() == 7);
    copy.truncate(1);
    CHECK(token.use_count() == 5);
    copy.add(token);
    list = std::move(copy);
    CHECK(list.size() == 2);
    CHECK(token.use_count() == 3);
  }
  CHECK(token.use_count() == 1);
}

TEST_CASE("an item that fails to be built leaves nothing behind") {
  struct Fragile {
    explicit Fragile(const Token& from) : token(from) {
      if (token.use_count() > 3) throw std::runtime_error("one too many");
    }
    Token token;
  };
  const Token token = std::make_shared<int>();
  CHECK_THROWS(List<Fragile>::of(5, token));
  CHECK(token.use_count() == 1);
}

TEST_CASE("a list keeps its items' alignment") {
  struct alignas(256) Line {};
  for (const Line& line : List<Line>::of(3))
    CHECK(reinterpret_cast<std::uintptr_t>(&line) % 256 == 0);
}

TEMPLATE_TEST_CASE("an owned object ends when it is replaced, in a template too", "", int) {
  const Token token = std::make_shared<int>();
  Owned<Token> first(new Token(token));
  Owned<Token> second(new Token(token));
  first = std::move(second);
  CHECK(token.use_count() == 2);
  first = {};
  CHECK(token.use_count() == 1);
}

}  // namespace
