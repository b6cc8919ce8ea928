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

TEST_CASE("Automatic opens with Adam on many sorted rows, in any units", "[long]") {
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

TEST_CASE("gradient trainers learn classes by cross-entropy") {
  const TableOf<double> x = random_table(300, 2, 1);
  TableOf<double> y = TableOf<double>::Zero(300, 2);
  for (Index p = 0; p < 300; ++p) y(p, x(p, 0) * x(p, 1) > 0) = 1;
  const Dataset data{x, y};
  for (const AnyTrainer& trainer : std::vector<AnyTrainer>{
           Automatic{}, ConjugateGradient{}, Lbfgs{}, Adam{.rate = 0.05, .batch = 32}}) {
    auto net = make_mlp(data, {.hidden = {6}});
    CHECK(train(net, data, trainer, {.max_iterations = 200}, CrossEntropy{}).mse < 0.1);
  }
}

TEST_CASE("the default layer-by-layer method learns XOR from small weights") {
  const auto data = problems::exclusive_or();
  auto net = make_mlp<Bipolar>(data, {.hidden = {3}, .bypass = false}, UniformRandom{});
  CHECK(train(net, data, LayerByLayer{}).mse < 1e-6);
}

TEST_CASE("Levenberg-Marquardt recovers from a singular system") {
  const auto data = problems::sine();
  // The larger network is solved in the space of the values.
  auto net = make_mlp(data, {.hidden = {GENERATE(20, 300)}});
  net.layer(0).row(1) = net.layer(0).row(0);
  CHECK(train(net, data, LevenbergMarquardt{.damping = 1e-30}).mse < 1e-12);
}

TEST_CASE("Levenberg-Marquardt fits closely without huge output weights", "[long]") {
  const auto data = problems::fm(0, 256);
  std::vector<double> errors;
  std::vector<double> sizes;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    auto net = make_mlp(data, {.hidden = {20}, .bypass = false}, NetControl{.seed = seed});
    errors.push_back(train(net, data, LevenbergMarquardt{}, {.max_iterations = 100}).mse);
    sizes.push_back(net.layer(1).norm());
  }
  CHECK(median(errors) < 2e-6);
  CHECK(median(sizes) < 200);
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
