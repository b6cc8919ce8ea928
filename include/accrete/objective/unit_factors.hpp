#pragma once

// A Newton step length for each hidden unit.

#include "accrete/kernel/cholesky.hpp"
#include "accrete/objective/pass.hpp"

namespace accrete::detail {

/// One Newton learning factor per hidden unit (Malalur, Manry and Jesudhas 2014), for one hidden
/// layer. If unit j moves by z_j·d_j, output m moves at the rate V_mj·r_j with r_j = f′_j·(d_j·x),
/// so the Gauss-Newton matrix of z is (VᵀV)∘Σ r·rᵀ.
class UnitFactors {
 public:
  explicit UnitFactors(const Problem& problem)
      : problem_(&problem),
        hidden_(problem.architecture.layer(0)),
        pass_(problem, {{{hidden_.units, hidden_.units}}, 1}, hidden_.units) {}

  /// Multiplies each unit's part of the direction by its factor.
  void scale(const Vector& weights, const Vector& gradient, Vector& direction) {
    const Panel<double> d = hidden_.of(direction.data());
    pass_.reduce([&](Signals<double>& block, Sums<double>& sums) {
      block.forward(weights.data(), 1);
      multiply(block.deltas(0), d, block.basis(0));
      block.apply_slope(block.deltas(0), 0);
      multiply_elements(block.spare(0, d.rows), block.deltas(0), block.weight());
      sums.add_upper(0, block.spare(0, d.rows), block.deltas(0));
      sums.scalar(0) += block.total_weight();
    });
    const Panel<const double> v = problem_->architecture.output().unit_part(weights.data());
    Matrix curvature = product(v.transposed(), v);
    Vector penalty_slope = zeros(weights.size());
    problem_->penalty.evaluate(direction, &penalty_slope);
    Vector factors(d.rows);
    for (Index j = 0; j < d.rows; ++j) {
      for (Index k = j; k < d.rows; ++k)
        curvature(j, k) *= 2 * pass_.matrix(0)(j, k) / problem_->divisor(pass_.scalar(0));
      curvature(j, j) += dot(d[j], hidden_.of(penalty_slope.data())[j], d.cols);
      factors[j] = -dot(d[j], hidden_.of(gradient.data())[j], d.cols);
    }
    // A unit that moves the outputs as earlier ones do, to within rounding, stays where it is.
    Cholesky(panel(curvature), 1e-10).solve(factors.data());
    as_matrix(d).array().colwise() *= factors.array();
  }

 private:
  const Problem* problem_;
  Layer hidden_;
  Pass<double> pass_;
};

}  // namespace accrete::detail
