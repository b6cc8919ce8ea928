#pragma once

// The sums from which the output weights are solved.

#include "accrete/kernel/cholesky.hpp"
#include "accrete/objective/moments.hpp"

namespace accrete::detail {

/// The normal equations of the output layer, as means in the units of the MSE. The inputs in the
/// basis a are centred, so that an offset costs no digits.
class BasisSums {
 public:
  explicit BasisSums(const Problem& problem)
      : output_(problem.architecture.output()),
        pass_(problem, {{{size(), size()}, {output_.units, size()}}, 1}, size()) {
    if (!problem.centred && output_.from_inputs > 0) {
      input_mean_ = input_moments(problem.rows, Order::means, problem.threads).mean;
    }
  }

  void accumulate(const Vector& weights) {
    pass_.reduce([&](Signals<double>& block, Sums<double>& sums) {
      block.forward(weights.data());
      sums.scalar(0) += SquaredError::evaluate(block);
      const Panel<double> basis = centred_basis(block);
      multiply_elements(block.spare(0, size()), basis, block.weight());
      sums.add_upper(0, block.spare(0, size()), basis);
      sums.add(1, block.deltas(block.depth()), basis);
    });
    const Index constant = output_.threshold_column();
    scale_ = 1 / (pass_.matrix(0)(constant, constant) * static_cast<double>(output_.units));
  }

  double mse() const { return scale_ * pass_.scalar(0); }

  /// R = Σ a·aᵀ
  Matrix gram() const {
    const Matrix upper = scale_ * as_matrix(pass_.matrix(0));
    return upper.selfadjointView<Eigen::Upper>();
  }

  /// Σ e·aᵀ for the residuals e = t − y: a row per output.
  Matrix correlations() const { return -scale_ * as_matrix(pass_.matrix(1)); }

  /// The basis of a block that has gone forward. Overwrites its inputs.
  Panel<double> centred_basis(Signals<double>& block) const {
    if (input_mean_.size()) subtract_means(block.inputs(), input_mean_.data());
    return block.basis(block.depth());
  }

  /// Turns one output's weights for the centred basis into weights for the network's.
  void uncentre(double* weights) const {
    weights[output_.threshold_column()] -= dot(weights, input_mean_.data(), input_mean_.size());
  }

 private:
  Index size() const { return output_.fan_in(); }

  Layer output_;
  Pass<double> pass_;
  Vector input_mean_;
  double scale_ = 0;
};

}  // namespace accrete::detail
