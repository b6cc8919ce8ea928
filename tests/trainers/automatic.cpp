#include "support/fixtures.hpp"
#include "support/huber.hpp"

TEST_CASE("Automatic escapes the minimum that a plain descent is caught in", "[long]") {
  const auto data = problems::fm();
  auto caught = make_mlp(data, {.hidden = {6}});
  caught.layer(0).topRows(3).setConstant(50);  // three saturated units
  auto escaped = caught;
  const double stuck = train(caught, data, Automatic{.escapes = 0}).mse;
  CHECK(train(escaped, data).mse < 0.3 * stuck);
}

TEST_CASE("Automatic learns quickly from many sorted rows, in any units", "[long]") {
  TableOf<double> x = random_table(20'000, 2, 1);
  std::sort(x.col(0).begin(), x.col(0).end());
  const TableOf<double> y = 1e6 * smooth_targets(x, 1);
  x.col(1) = 1e-9 * x.col(1).array() + 1e-6;
  const Dataset data{x, y};
  auto net = make_mlp(data, {.hidden = {12}});
  const Report report = train(net, data, {.max_iterations = 25});
  CHECK(report.history[1].mse < 0.03 * report.initial_mse);
  CHECK(report.mse < 1e-4 * report.initial_mse);
}

TEST_CASE("on rules over sparse inputs Automatic gets below a long run of Adam", "[long]") {
  // Counts that are mostly 0, and a target that is all or nothing: units saturate early on these.
  TableOf<double> x = (random_table(6000, 12, 1).array() - 0.5).max(0).square();
  for (Index i = 1; i < x.cols(); ++i) x.col(i) += 0.5 * x.col(i - 1);
  const auto above = [&](Index i, double limit) {
    return (x.col(i).array() > limit).cast<double>();
  };
  const TableOf<double> y = above(0, 0.1) * (1 - above(3, 0.4)) +
                            (1 - above(0, 0.1)) * above(5, 0.2) * (1 - above(8, 0.3));
  const Dataset data{x, y};
  auto net = make_mlp(data, {.hidden = {16}});
  auto rival = net;
  const double adam = train(rival, data, Adam{.rate = 0.03, .epochs = 400}).mse;
  CHECK(train(net, data, Automatic{.escapes = 0}, {.max_iterations = 100}).mse < adam);
}

TEST_CASE("a user's robust loss is minimised in the user's units", "[long]") {
  const TableOf<double> x = random_table(2500, 2, 1);
  const TableOf<double> truth = 20 * smooth_targets(x, 1).array() + 300;
  TableOf<double> y = truth;
  for (Index p = 0; p < y.rows(); p += 20) y(p, 0) += 500;
  const Dataset data{x, y};
  auto net = make_mlp(data, {.hidden = {8}});
  train(net, data, Automatic{}, {.max_iterations = 150}, Huber{});
  CHECK((net.predict(x) - truth).cwiseAbs().mean() < 1);  // least squares is off by 25
}

TEST_CASE("Automatic opens with minibatches on many rows, a fresh network and a known loss") {
  // Whether its first iteration gives the very weights of an opening.
  const auto opens = [](const Mlp<double>& net, const Dataset<double>& data,
                        const LossTable& loss) {
    Problem problem = problem_of(net, data);
    problem.loss = &loss;
    const Whitening whitening(problem, 0);
    detail::Objectives objectives(whitening.problem());
    Point point{whitening.whiten(net.weights())};
    point.cost = objectives.all(Precision::full).cost(point.weights);

    Vector opened = point.weights;
    Opening(objectives.sample(Precision::single), data.rows(), point.weights, 1).advance(opened);
    Automatic::State({}, whitening.problem()).step(point);
    return same_bits(point.weights, opened);
  };
  const auto data = smooth_data(1536, 2, 1);
  const auto fresh = make_mlp(data, {.hidden = {6}});
  auto taught = fresh;
  train(taught, data, Owo{});
  CHECK(opens(fresh, data, loss_table<SquaredError>));
  CHECK_FALSE(opens(fresh, smooth_data(1535, 2, 1), loss_table<SquaredError>));
  CHECK_FALSE(opens(taught, data, loss_table<SquaredError>));
  CHECK_FALSE(opens(fresh, data, loss_table<Huber>));
}
