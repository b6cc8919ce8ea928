#include "support/fixtures.hpp"

namespace {

/// The second of two processes. In each sum in turn, the first adds the next of its `shares`.
class ScriptedPartner final : public Communicator {
 public:
  explicit ScriptedPartner(std::vector<std::vector<double>> shares) : shares_(std::move(shares)) {}

  int rank() const override { return 1; }
  int size() const override { return 2; }
  void sum(double* values, Index count) const override {
    const std::vector<double>& share = shares_.at(next_++);
    REQUIRE(std::ssize(share) == count);
    std::transform(share.begin(), share.end(), values, values, std::plus<>());
  }

 private:
  std::vector<std::vector<double>> shares_;
  mutable std::size_t next_ = 0;
};

Team team_with(std::vector<std::vector<double>> shares) {
  return Team(std::make_shared<ScriptedPartner>(std::move(shares)));
}

}  // namespace

TEST_CASE("a team gathers in the order of the ranks") {
  CHECK(team_with({{2, 0}, {5, 6, 0}}).gather({7}) == std::vector<double>{5, 6, 7});
  CHECK(Team().gather({7}) == std::vector<double>{7});
}

TEST_CASE("a failure on another rank is thrown on this one") {
  const Team team = team_with({{1}, {4, 0}, {'n', 'o', '.', ' '}});
  CHECK_THROWS_WITH(team.together([] {}), "no");
}
