#include "support/fixtures.hpp"
#include "support/huber.hpp"

static_assert(CategoricalLoss<CrossEntropy> && !CategoricalLoss<SquaredError>);
static_assert(Loss<Huber> && !CategoricalLoss<Huber>);

TEST_CASE("cross-entropy is a mean over patterns, and a user's loss over outputs too") {
  const TableOf<double> x = 3 * random_table(40, 2, 1);
  TableOf<double> t = TableOf<double>::Zero(40, 3);
  for (Index p = 0; p < 40; ++p) t(p, p % 3) = 1;
  const Dataset data{x, t};
  const auto net = make_mlp(data, {.hidden = {4}}, UniformRandom{});
  const auto cost = [&](const LossTable& loss) {
    return Objective({.architecture = net.architecture(), .rows = data.source(), .loss = &loss})
        .cost(net.weights());
  };
  const Eigen::ArrayXXd y = net.predict(x);
  const Eigen::ArrayXXd e = (y - t.array()).abs();
  REQUIRE(e.maxCoeff() > 1);
  CHECK(cost(loss_table<Huber>) == Approx((e < 1).select(e * e, 2 * e - 1).mean()));
  CHECK(cost(loss_table<CrossEntropy>) ==
        Approx((y.exp().rowwise().sum().log() - (y * t.array()).rowwise().sum()).mean()));
}

TEST_CASE("softmax takes scores that exp cannot") {
  Buffer<double> scores(2, 1);
  scores.view()(0, 0) = 1000;
  scores.view()(1, 0) = 1000 + std::log(3);
  softmax(scores.view());
  CHECK(scores.view()(0, 0) == Approx(0.25));
  CHECK(scores.view()(1, 0) == Approx(0.75));
}
