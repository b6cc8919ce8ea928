#include "accrete/model/encoding.hpp"

#include "support/fixtures.hpp"

TEST_CASE("a row's status is its worst trouble, and blames the first input that has it") {
  const Encoding encoding{{{.name = "x", .low = 0, .high = 1},
                           {.name = "k", .levels = {"a", "never"}, .shares = {1, 0}}}};
  const auto status = [&](double x, double k) {
    // More rows than a pack holds, for both the quick check and the slow one
    const Matrix raw = Eigen::Vector2d(x, k).replicate(1, 19);
    std::vector<Status> found(19);
    check_inputs(encoding, panel(raw), found.data());
    CHECK(found == std::vector(19, found[0]));
    return found[0];
  };
  CHECK(status(1, 0).ok());
  CHECK(status(missing, 0) == Status{Trust::imputed, 0});
  CHECK(status(missing, 1) == Status{Trust::unseen_category, 1});
  CHECK(status(0, 0.5) == Status{Trust::unseen_category, 1});
  CHECK(status(1.001, 7) == Status{Trust::out_of_range, 0});
  CHECK(status(missing, missing) == Status{Trust::no_input});
}
