#include "accrete/fit/candidates/pilot.hpp"

#include "support/fixtures.hpp"

TEST_CASE("targets share a committee if their errors are alike") {
  using Groups = std::vector<std::vector<Index>>;
  CHECK(detail::group_by_error({0.5, 0.01, 0.2, 0.03, 0.05}) == Groups{{1, 3}, {2, 4}, {0}});
  CHECK(detail::group_by_error({0.1, 0.1}) == Groups{{0, 1}});
}
