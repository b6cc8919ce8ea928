#pragma once

// Bayesian ridge regression on rows in memory.

#include <cmath>
#include <vector>

#include "accrete/fit/prepare/row_weights.hpp"
#include "accrete/kernel/cholesky.hpp"

namespace accrete::detail {

/// Minimises Σ w·(y − b − u·x)² + λ·‖u‖² for several targets y. With X the centred features times
/// √w, it factors the smaller of X·Xᵀ and Xᵀ·X, so wide tables are as cheap as long ones.
class Ridge {
 public:
  /// Both panels have a pattern per column. Of the rows, the `independent_share` are not copies.
  Ridge(Panel<const double> x, Panel<const double> y, std::vector<double> weights,
        double independent_share)
      : count_(independent_share * effective_count(weights)) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    Eigen::Map<Vector> shares(weights.data(), std::ssize(weights));
    shares *= ratio(1, total);
    x_ = centred(x, shares, x_mean_);
    y_ = centred(y, shares, y_mean_);
    const Panel<const double> features = panel(x_);
    const Panel<const double> half = is_wide() ? features.transposed() : features;
    gram_ = product(half, half.transposed());
    pulls_ = is_wide() ? y_ : product(panel(y_), features.transposed());
  }

  /// For each target, the power of ten that has the most evidence. That is least at the λ which
  /// minimises (n − 1)·log(residual² + λ·‖u‖²) + log det(I + X·Xᵀ/λ).
  std::vector<double> likeliest_decays() const {
    std::vector<double> decays(y_.rows(), count_);
    std::vector<double> records(y_.rows(), huge);
    for (int power = 3; power >= -13; --power) {
      const double decay = count_ * std::pow(10, power);
      const Cholesky factor(panel(gram_), 0, decay);
      if (factor.rank() < factor.size()) break;
      double log_determinant = 0;
      for (Index i = 0; i < factor.size(); ++i)
        log_determinant += std::log(factor.upper()(i, i) * factor.upper()(i, i) / decay);
      for (Index m = 0; m < y_.rows(); ++m) {
        const double explained = dot(solved(factor, m).data(), &pulls_(m, 0), pulls_.cols());
        const double energy = dot(&y_(m, 0), &y_(m, 0), y_.cols());
        const double left = is_wide() ? decay * explained : energy - explained;
        const double cost =
            (count_ - 1) * std::log(std::max(left, 1e-14 * energy)) + log_determinant;
        if (!improves(cost, records[m])) continue;
        records[m] = cost;
        decays[m] = decay;
      }
    }
    return decays;
  }

  /// A row for each target: u, then b.
  Matrix weights(const std::vector<double>& decays) const {
    Matrix result(y_.rows(), x_.rows() + 1);
    for (const double decay : sorted_distinct(decays)) {
      const Cholesky factor(panel(gram_), 0, decay);
      for (Index m = 0; m < y_.rows(); ++m) {
        if (decays[m] != decay) continue;
        const Vector solution = solved(factor, m);
        for (Index f = 0; f < x_.rows(); ++f)
          result(m, f) = is_wide() ? dot(&x_(f, 0), solution.data(), x_.cols()) : solution[f];
        result(m, x_.rows()) = y_mean_[m] - dot(&result(m, 0), x_mean_.data(), x_.rows());
      }
    }
    return result;
  }

 private:
  bool is_wide() const { return x_.rows() > x_.cols(); }

  Matrix centred(Panel<const double> values, const Vector& shares, Vector& mean) const {
    Matrix result = to_matrix(values);
    mean.resize(result.rows());
    for (Index r = 0; r < result.rows(); ++r)
      mean[r] = dot(&result(r, 0), shares.data(), result.cols());
    const Vector roots = (count_ * shares).cwiseSqrt();
    result = (result.colwise() - mean).array().rowwise() * roots.transpose().array();
    return result;
  }

  Vector solved(const Cholesky& factor, Index target) const {
    Vector solution = pulls_.row(target).transpose();
    factor.solve(solution.data());
    return solution;
  }

  double count_;
  Vector x_mean_;
  Vector y_mean_;
  Matrix x_;
  Matrix y_;
  Matrix gram_;
  Matrix pulls_;  ///< a row for each target: X·y, or y itself if the table is wide
};

}  // namespace accrete::detail
