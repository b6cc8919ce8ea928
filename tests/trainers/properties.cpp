// What holds for every trainer.

#include "support/fixtures.hpp"

TEMPLATE_TEST_CASE("monotone trainers never raise the error", "", float, double) {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const auto data = smooth_data<TestType>(90, 3, 2, seed, seed == 3);
  for (const auto& [name, trainer] : monotone_trainers()) {
    INFO(name);
    auto net = make_mlp(data, {.hidden = {6}, .bypass = seed != 2}, NetControl{.seed = seed});
    const Report report = train(net, data, trainer, {.max_iterations = 80});
    const auto rise = [](const Progress& a, const Progress& b) { return b.mse > a.mse; };
    CHECK(std::adjacent_find(report.history.begin(), report.history.end(), rise) ==
          report.history.end());
    CHECK(report.mse == Approx(report.history.back().mse).epsilon(1e-2).margin(1e-7));
    CHECK(report.mse < 0.8 * report.initial_mse);
  }
}

TEST_CASE("the network that comes back is the one that the history describes, at any width") {
  const Index inputs = GENERATE(9, 27);
  TableOf<double> x = random_table(2100, inputs, 1);
  const TableOf<double> y = smooth_targets(x, 2);
  for (Index i = 1; i < inputs; ++i) x.col(i) += 0.7 * x.col(i - 1);
  const Dataset data{x, y};
  for (const auto& [name, trainer] : all_trainers()) {
    CAPTURE(name, inputs);
    auto net = make_mlp(data, {.hidden = {26}});
    double lowest = huge;
    for (const Progress& step : train(net, data, trainer, {.max_iterations = 2}).history)
      lowest = std::min(lowest, step.mse);
    CHECK((net.predict(x) - y).cwiseAbs2().mean() == Approx(lowest).epsilon(1e-4));
  }
}

TEMPLATE_TEST_CASE("1, 2 and 7 threads give the same bits", "[threads][long]", float, double) {
  const auto data = smooth_data<TestType>(9000, 12, 2, 1, true);
  for (const NamedTrainer& named : all_trainers()) {
    INFO(named.name);
    const auto weights_with = [&](int threads) {
      auto net = make_mlp(data, {.hidden = {30}}, NetControl{.threads = threads});
      train(net, data, named.trainer, {.max_iterations = 2, .threads = threads});
      return net.weights();
    };
    const auto alone = weights_with(1);
    CHECK(same_bits(alone, weights_with(2)));
    CHECK(same_bits(alone, weights_with(7)));
  }
}

TEST_CASE("frozen units keep their weights to the bit") {
  const auto data = smooth_data(70, 3, 1);
  for (const auto& [name, trainer] : all_trainers()) {
    INFO(name);
    auto net = make_mlp(data, {.hidden = {4}});
    const Matrix before = net.layer(0).topRows(3);
    const Report report = train(net, data, trainer, {.max_iterations = 30, .frozen_units = 3});
    CHECK(same_bits(Matrix(net.layer(0).topRows(3)), before));
    CHECK(report.mse < report.initial_mse);
  }
}

TEST_CASE("a row weight of 2 is the row twice") {
  const auto twice = smooth_data(40, 2, 1).select({0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  Vector weights = zeros(40);
  weights.head(13).setOnes();
  weights[0] = 2;
  const Dataset weighted{smooth_data(40, 2, 1).x(), smooth_data(40, 2, 1).y(), weights};
  std::vector<NamedTrainer> trainers = monotone_trainers();
  trainers.pop_back();  // Automatic starts in float, where the two sums round differently
  trainers.push_back({"layer by layer", LayerByLayer{}});
  for (const NamedTrainer& named : trainers) {
    INFO(named.name);
    const auto error = [&](const Dataset<double>& data) {
      auto net = make_mlp(data, {.hidden = {2}});
      return train(net, data, named.trainer, {.max_iterations = 3}).mse;
    };
    CHECK(error(weighted) == Approx(error(twice)).epsilon(1e-6));
  }
}

TEST_CASE("only the ratios of the row weights matter") {
  const auto data = smooth_data(50, 2, 1);
  for (const double size : {1e-50, 1e40}) {
    const Dataset weighted{data.x(), data.y(), filled(50, size)};
    auto net = make_mlp(weighted, {.hidden = {6}});
    CHECK(train(net, weighted, {.max_iterations = 20}).mse < 1e-3);
  }
}

TEST_CASE("second-order trainers reach a stationary point of the penalised cost, at any depth") {
  TableOf<double> x = random_table(80, 3, 1);
  const TableOf<double> y = 5 * smooth_targets(x, 2);
  x.col(2) = 3 * x.col(0) + x.col(1);
  const Dataset data{x, y};
  const WeightDecay decay{.inputs = {0.1, 0.02, 0.3}, .layers = {0.05, 0.01}, .bypass = 0.2};
  for (const AnyTrainer& trainer : std::vector<AnyTrainer>{LevenbergMarquardt{}, Bfgs{}, Lbfgs{}}) {
    auto net = make_mlp(data, {.hidden = {3, 2}});
    train(net, data, trainer, {.max_iterations = 5000, .decay = decay});
    Vector gradient;
    Objective({.architecture = net.architecture(),
               .rows = data.source(),
               .penalty = {net.architecture(), decay}})
        .gradient(net.weights(), gradient);
    CHECK(gradient.norm() < 1e-4);
  }
}

TEST_CASE("whitening trainers do not care about the inputs' units") {
  const auto data = smooth_data(200, 3, 1);
  TableOf<double> x = data.x();
  x.col(0) = 1e7 * x.col(0).array() + 1e9;
  x.col(1) *= 1e-8;
  const Dataset scaled{x, data.y()};
  for (const AnyTrainer& trainer :
       std::vector<AnyTrainer>{OwoHwo{}, LevenbergMarquardt{}, Bfgs{}, Lbfgs{}, Adam{}}) {
    const auto error = [&](const Dataset<double>& rows) {
      auto net = make_mlp(rows, {.hidden = {5}});
      return train(net, rows, trainer, {.max_iterations = 10}).mse;
    };
    CHECK(error(scaled) == Approx(error(data)).epsilon(1e-3));
  }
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
