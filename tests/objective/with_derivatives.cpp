#include "support/slopes.hpp"

namespace {

/// Each value's and each known derivative's residual, times the root of its share in the cost.
/// The derivatives are differences of the network in scalar code.
Vector reference_residuals(const Network& network, const SlopeSample& sample, double weight) {
  const Vector shares =
      sample.weights / (sample.weights.sum() * static_cast<double>(sample.y.cols()));
  const Eigen::RowVectorXd mean = sample.weights.transpose() * sample.x / sample.weights.sum();
  const Eigen::RowVectorXd variances =
      sample.weights.transpose() * (sample.x.rowwise() - mean).cwiseAbs2() / sample.weights.sum();
  const auto outputs = [&](const Vector& x) { return reference_outputs(network, x); };
  std::vector<double> all;
  for (Index p = 0; p < sample.x.rows(); ++p) {
    const Vector x = sample.x.row(p);
    for (const double e : Vector(outputs(x) - sample.y.row(p).transpose()))
      all.push_back(std::sqrt(shares[p]) * e);
    const TableOf<double> jacobian = differences(outputs, x, 1e-4);
    for (const auto& [m, i, given] : sample.derivatives) {
      if (!is_nan(given[p]))
        all.push_back(std::sqrt(shares[p] * weight * variances[i]) * (jacobian(m, i) - given[p]));
    }
  }
  return Vector::Map(all.data(), std::ssize(all));
}

}  // namespace

TEMPLATE_TEST_CASE("the cost, gradient and Gauss-Newton matrix with derivatives match differences",
                   "", Logistic, Bipolar, Tanh, Squareplus) {
  const SlopeSample sample(11, 3, 3);
  const Dataset<double> data = with_derivatives(sample.values(), sample.derivatives, 0.7);
  for (const Topology& topology : topologies()) {
    const auto net = make_mlp<TestType>(data, topology, UniformRandom{});
    const auto residuals = [&](const Vector& w) {
      return reference_residuals({net.architecture(), w}, sample, 0.7);
    };
    const Vector e = residuals(net.weights());
    const TableOf<double> j = differences(residuals, net.weights(), 1e-4);
    Problem problem{.architecture = net.architecture(), .rows = data.source()};

    Vector gradient;
    CHECK(Objective(problem).gradient(net.weights(), gradient) == Approx(e.squaredNorm()));
    CHECK(largest_difference(gradient, 2 * j.transpose() * e) < 1e-5);

    const Matrix upper = SlopeGaussNewton(problem).at(net.weights(), data.rows());
    CHECK(largest_difference(Matrix(upper.selfadjointView<Eigen::Upper>()), j.transpose() * j) <
          1e-5);

    const Vector direction = random_vector(j.cols(), 5);
    CHECK(LineCurvature(problem)(net.weights(), direction) ==
          Approx(2 * (j * direction).squaredNorm()));

    problem.precision = Precision::single;
    Vector rounded;
    Objective(problem).gradient(net.weights(), rounded);
    CHECK(largest_difference(rounded, gradient) < 2e-5 * (1 + gradient.cwiseAbs().maxCoeff()));
  }
}

TEST_CASE("the output weights are solved for derivatives too, over several blocks") {
  const SlopeSample sample(600, 3, 2);
  const Dataset<double> data = with_derivatives(sample.values(), sample.derivatives);
  const auto net = make_mlp(data, {.hidden = {5}}, UniformRandom{});
  Problem problem = problem_of(net, data);
  problem.penalty = {net.architecture(), {.all = 0.01}};
  Vector weights = net.weights();
  const double estimate = OutputSolver(problem).solve(weights);
  Vector gradient;
  CHECK(Objective(problem).gradient(weights, gradient) == Approx(estimate));
  CHECK(gradient.tail(net.architecture().output().size()).norm() < 1e-10);
}

TEST_CASE("whitening and separation keep the derivatives' part of the cost") {
  SlopeSample sample(40, 3, 2);
  sample.x.col(1) = 100 * sample.x.col(1).array() + 7;
  sample.x.col(2).setConstant(4);
  const Dataset<double> data = with_derivatives(sample.values(), sample.derivatives);
  const auto net = make_mlp(data, {.hidden = {4}}, NetControl{});
  const Whitening whitening(problem_of(net, data), 0);
  CHECK(whitening.cost_scale() *
            Objective(whitening.problem()).cost(whitening.whiten(net.weights())) ==
        Approx(mse(net, data)));
  const Separation<double> rest = separate_linear_part(data);
  CHECK(mse(rest.restore(net), data) == Approx(mse(net, rest.data)));
}

TEST_CASE("derivatives that do not fit the data are refused") {
  const Dataset<double> data = smooth_data(3, 2, 1);
  const auto with = [&](const std::vector<Derivative>& given) { with_derivatives(data, given); };
  CHECK_THROWS_WITH(with({{0, 2, {1, 2, 3}}}), mentions("1 targets and 2 inputs"));
  CHECK_THROWS_WITH(with({{0, 1, {1, 2}}}), mentions("must hold 3 values, not 2"));
  CHECK_THROWS_WITH(with({{0, 1, {1, 2, 3}}, {0, 1, {1, 2, 3}}}), mentions("given twice"));
  CHECK_THROWS_WITH(with({{0, 1, {1, 2 * huge, 3}}}), mentions("infinite at row 1"));
}
