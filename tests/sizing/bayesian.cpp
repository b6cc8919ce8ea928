#include "support/fixtures.hpp"

TEST_CASE("Bayesian regularisation tames an oversized network and finds the noise") {
  const TableOf<double> x = random_table(300, 5, 1);
  const auto truth = [](const TableOf<double>& at) {
    return smooth_targets<double>(at.leftCols(2), 1);
  };
  const Dataset noisy{x, truth(x) + 0.2 * random_table(300, 1, 2)};
  const TableOf<double> elsewhere = 0.8 * random_table(500, 5, 3);
  const Dataset clean{elsewhere, truth(elsewhere)};

  auto regularised = make_mlp(noisy, {.hidden = {20}});
  auto plain = regularised;
  const BayesianReport report = train_bayesian(regularised, noisy);
  train(plain, noisy, Bfgs{});
  CHECK(mse(regularised, clean) < 0.2 * mse(plain, clean));
  CHECK(report.noise_variance == Approx(0.04).epsilon(0.3));
  CHECK(report.effective_weights < 0.5 * static_cast<double>(plain.weights().size()));
  CHECK(report.decay.inputs[3] > 10 * report.decay.inputs[0]);
}

TEST_CASE("the effective number of weights matches a dense inverse") {
  const auto data = smooth_data(120, 3, 2);
  for (const Topology& topology : {Topology{{}}, Topology{{4}}, Topology{{3, 2}}}) {
    const auto net = make_mlp(data, topology, UniformRandom{.range = 1});
    WeightDecay decay{.inputs = {0.01, 0.02, 0.003},
                      .layers = std::vector<double>(topology.hidden.size(), 0.004),
                      .bypass = 0.05};
    const Problem problem{.architecture = net.architecture(),
                          .rows = data.source(),
                          .penalty = {net.architecture(), decay}};
    const Matrix jacobian = differences(
        [&](const Vector& w) {
          return Vector(Mlp<double>(Network{net.architecture(), w}).predict(data.x()).reshaped());
        },
        net.weights());
    Matrix hessian = product(panel(jacobian).transposed(), panel(jacobian)) / 240;
    Vector decays = zeros(hessian.rows());
    problem.penalty.evaluate(filled(hessian.rows(), 0.5), &decays);
    hessian.diagonal() += decays;
    const double expected = static_cast<double>(decays.size()) -
                            dot(decays, Cholesky(panel(hessian)).inverse_diagonal());

    Evidence evidence(problem);
    evidence.update(net.weights(), 0.1, data.rows(), decay);
    CHECK(evidence.determined() == Approx(expected).epsilon(1e-3));
  }
}
