#include "support/fixtures.hpp"

TEST_CASE("the last block is the Gram matrix of the rows that were asked for") {
  const auto data = smooth_data(400, 3, 1);
  const auto net = make_mlp(data, {.hidden = {4}});
  const Problem problem = problem_of(net, data);
  detail::GaussNewtonSums sums(problem);
  sums.accumulate(net.weights(), 400);
  sums.accumulate(net.weights(), 300);
  const TableOf<double> x = data.x().topRows(300);
  Vector found(8);
  sums.between(1, 1).read(1, 0, 0, 1, found.data());
  CHECK(largest_difference(found.head(3), x.transpose().lazyProduct(x.col(1))) < 1e-10);
  CHECK(found[3] == Approx(x.col(1).sum()));
}
