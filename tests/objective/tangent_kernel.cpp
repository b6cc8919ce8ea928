#include "support/fixtures.hpp"

TEST_CASE("the tangent kernel and its steps match those of an explicit Jacobian") {
  const Index rows = 101;  // with three outputs, more than one block
  const Index outputs = GENERATE(1, 3);
  const Index frozen_units = GENERATE(0, 2);
  const TableOf<double> x = random_table(rows, 3, 1);
  const TableOf<double> y = smooth_targets(x, outputs);
  const Vector row_weights = random_vector(rows, 2).cwiseAbs();
  const Dataset data{x, y, row_weights};
  for (const Topology& topology : topologies()) {
    const auto net = make_mlp(data, topology, UniformRandom{.range = 1});
    const Architecture& shape = net.architecture();
    const Problem problem{.architecture = shape,
                          .rows = data.source(),
                          .frozen = shape.depth() > 0 ? frozen_units * 4 : 0};
    const Vector roots = (row_weights / problem.divisor(row_weights.sum())).cwiseSqrt();
    const auto residuals = [&](const Vector& w) {
      return Vector(
          (roots.asDiagonal() * (y - Mlp<double>(Network{shape, w}).predict(x))).reshaped());
    };
    Matrix jacobian = -differences(residuals, net.weights());
    jacobian.leftCols(problem.frozen).setZero();
    Matrix scaled = jacobian;
    scaled.rightCols(shape.output().size()) *= 0.25;

    detail::TangentKernel kernel(problem, 0.25);
    kernel.update(net.weights());
    const Vector elsewhere = random_vector(shape.size(), 3);
    CHECK(largest_difference(kernel.residuals(elsewhere), residuals(elsewhere)) < 1e-12);
    const Matrix error =
        to_matrix(kernel.matrix()) - product(panel(scaled), panel(jacobian).transposed());
    CHECK(Matrix(error.triangularView<Eigen::Upper>()).cwiseAbs().maxCoeff() < 1e-8);

    const Vector shares = random_vector(kernel.size(), 4);
    Vector moved = net.weights();
    kernel.pull(shares, moved);
    CHECK(largest_difference(moved - net.weights(), scaled.transpose().lazyProduct(shares)) < 1e-7);
  }
}
