#include "support/fixtures.hpp"

TEST_CASE("SplitMix64 gives its published sequence") {
  Random random(1);
  CHECK(random.uniform() == 0.5665615751722809);
  CHECK(random.uniform() == 0.7457817572627011);
}

TEST_CASE("normal numbers have the moments of their distribution, and branches are unrelated") {
  const Eigen::ArrayXd a = random_vector(20'000, derive_seed(1, 0));
  const Eigen::ArrayXd b = random_vector(20'000, derive_seed(1, 1));
  CHECK(a.mean() == Approx(0).margin(0.03));
  CHECK(a.square().mean() == Approx(1).margin(0.04));
  CHECK(a.square().square().mean() == Approx(3).margin(0.3));
  CHECK((a * b).mean() == Approx(0).margin(0.03));
}
