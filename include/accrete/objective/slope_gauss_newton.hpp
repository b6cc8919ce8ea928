#pragma once

// The Gauss-Newton matrix of a problem with slopes.

#include "accrete/objective/objective.hpp"

namespace accrete::detail {

/// Half the Hessian of a least-squares cost in the Gauss-Newton form: the mean of JᵀJ over values
/// and slopes, plus the penalty's. A slope's J is no product of a delta and an input, and outputs
/// differ in the slopes that they have, so nothing factors out as it does in `GaussNewton`.
class SlopeGaussNewton {
 public:
  /// For the weights from `first_layer` on. The problem is borrowed.
  explicit SlopeGaussNewton(const Problem& problem, Index first_layer = 0)
      : problem_(&problem),
        first_layer_(first_layer),
        first_(problem.architecture.layer(first_layer).offset),
        pass_(problem, {{{size(), size()}}, 1}, size()) {}

  Index size() const { return problem_->architecture.size() - first_; }

  /// At `weights`, from the first `rows` rows of this process. It holds on and above the diagonal.
  Matrix at(const Vector& weights, Index rows) {
    pass_.reduce({0, rows}, [&](SlopeSignals<double>& block, Sums<double>& sums) {
      block.include_padding();
      block.forward(weights.data());
      sums.scalar(0) += block.total_weight();
      const Panel<double> jacobian = block.spare(0, size());
      block.for_each_jacobian(weights.data(), first_layer_, jacobian,
                              [&] { sums.add_upper(0, jacobian, jacobian); });
    });
    Matrix matrix = ratio(1, problem_->divisor(pass_.scalar(0))) * as_matrix(pass_.matrix(0));
    const Architecture& net = problem_->architecture;
    for (Index l = first_layer_; l <= net.depth(); ++l)
      problem_->penalty.add_layer_curvature(net, l, panel(matrix), first_);
    return matrix;
  }

 private:
  const Problem* problem_;
  Index first_layer_;
  Index first_;  ///< the place of that layer's first weight
  Pass<double, SlopeSignals<double>> pass_;
};

}  // namespace accrete::detail
