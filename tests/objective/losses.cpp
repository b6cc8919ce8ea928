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

/// ℓ = (y/t − 1)², for one output.
struct RelativeError : Huber {
  template <Real T>
  static double evaluate(Signals<T>& block) {
    using P = Pack<T>;
    P loss = 0;
    for (Index p = 0; p < block.count(); p += P::lanes) {
      const P target = P::load(block.targets().data + p);
      const P error = P::load(block.outputs().data + p) / target - 1;
      const P weighted = P::load(block.weight().data + p) * error;
      (weighted / target).store(block.deltas(block.depth()).data + p);
      loss = loss + weighted * error;
    }
    return loss.sum();
  }
};

TEST_CASE("a loss may divide by the targets, whatever the number of rows") {
  const Index rows = GENERATE(1, 17, 257);
  const Dataset<double> data{random_table(rows, 2, 1), TableOf<double>::Constant(rows, 1, 2)};
  const Mlp<double> silent(2, {.hidden = {3}, .bypass = false}, 1);
  Objective objective({.architecture = silent.architecture(),
                       .rows = data.source(),
                       .loss = &loss_table<RelativeError>});
  Vector gradient;
  CHECK(objective.gradient(silent.weights(), gradient) == Approx(1));
  CHECK(gradient.sum() == Approx(-1));
}
