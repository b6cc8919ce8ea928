#include "support/fixtures.hpp"

TEST_CASE("the reduced Gauss-Newton matrix matches one from an explicit Jacobian") {
  const Index rows = 150;
  const Index outputs = GENERATE(1, 3);
  const double damping = GENERATE(0.0, 0.3);
  const TableOf<double> x = random_table(rows, 3, 1);
  const Vector row_weights = random_vector(rows, 2).cwiseAbs();
  const Dataset data{x, smooth_targets(x, outputs), row_weights};
  for (const Topology& topology : topologies()) {
    if (topology.hidden.empty()) continue;
    const auto net = make_mlp(data, topology, UniformRandom{.range = 1});
    const Problem problem{.architecture = net.architecture(),
                          .rows = data.source(),
                          .penalty = {net.architecture(), {.all = 0.01}}};
    const auto weighted_outputs = [&](const Vector& w) {
      const TableOf<double> y = Mlp<double>(Network{net.architecture(), w}).predict(x);
      return Vector((row_weights.cwiseSqrt().asDiagonal() * y).reshaped());
    };
    const Matrix jacobian = differences(weighted_outputs, net.weights());
    Matrix full =
        product(panel(jacobian).transposed(), panel(jacobian)) / problem.divisor(row_weights.sum());
    Vector decay = zeros(full.rows());
    problem.penalty.evaluate(filled(full.rows(), 0.5), &decay);
    full.diagonal() += decay;
    GaussNewton model(problem);
    full.diagonal().tail(full.rows() - model.size()).array() += damping;
    Vector pull = random_vector(full.rows(), 3);
    Vector reduced_pull = pull;
    double output_fall = 0;

    // Gaussian elimination of the output weights
    for (Index k = full.rows() - 1; k >= model.size(); --k) {
      output_fall += reduced_pull[k] * reduced_pull[k] / full(k, k);
      reduced_pull.head(k) -= reduced_pull[k] / full(k, k) * full.col(k).head(k);
      for (Index r = 0; r < k; ++r) full.row(r) -= full(r, k) / full(k, k) * full.row(k);
    }
    model.update(net.weights(), rows, damping);
    CHECK(model.eliminate_outputs(net.weights(), pull) == Approx(output_fall).epsilon(1e-6));
    CHECK(largest_difference(pull.head(model.size()), reduced_pull.head(model.size())) < 1e-5);
    const Matrix error =
        to_matrix(model.reduced()) - full.topLeftCorner(model.size(), model.size());
    CHECK(Matrix(error.triangularView<Eigen::Upper>()).cwiseAbs().maxCoeff() < 1e-7);
  }
}
