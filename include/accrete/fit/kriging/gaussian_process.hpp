#pragma once

// A Gaussian process on a few hundred points, with a length for each feature and a nugget.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/kernel/cholesky.hpp"
#include "accrete/kernel/sums.hpp"

namespace accrete::detail {

enum class Kernel { squared_exponential, matern };

/// The correlation k of two points whose squared distance is r², and its derivative by r².
/// Matérn's is that of order 5/2, for functions with two derivatives.
template <class P>
ACCRETE_INLINE std::array<P, 2> correlation(Kernel kernel, const P& r2) {
  constexpr double least_exponent = -80;  // products of smaller numbers would be denormal, and slow
  if (kernel == Kernel::squared_exponential) {
    const P k = exp(greater(-0.5 * r2, least_exponent));
    return {k, -0.5 * k};
  }
  const P s = sqrt(5 * r2);
  const P decay = exp(greater(0 - s, least_exponent));
  return {(1 + s + s * s / 3) * decay, -5.0 / 6 * (1 + s) * decay};
}

struct Hyperparameters {
  Kernel kernel = Kernel::squared_exponential;
  /// The logarithms of each feature's inverse length, and last that of the nugget.
  Vector logs = {};
};

/// What a process expects at some points. The variance is that of the function, without the noise.
struct Posterior {
  Vector mean;
  Vector variance;
};

/// y ~ N(μ, σ²·K), with K = k(r²) + nugget/weight on its diagonal, and μ and σ² at their likeliest.
class GaussianProcess {
 public:
  /// `x` has a point per column. A value of weight 0 counts for nothing.
  GaussianProcess(Panel<const double> x, Vector y, Vector weights)
      : x_(to_buffer(x)),
        scaled_(x_),
        y_(std::move(y)),
        weights_(std::move(weights)),
        count_(static_cast<double>((weights_.array() > 0).count())),
        slopes_(size(), size()),
        work_(size(), size()) {}

  Index size() const { return y_.size(); }
  Index features() const { return x_.rows(); }

  /// Conditions the process on the values. Returns their negative log likelihood but for a
  /// constant, n/2·log σ² + log det K/2; or `huge` if K is singular.
  double condition(const Hyperparameters& hyper) {
    hyper_ = hyper;
    scale(x_.view(), scaled_.view());
    correlate(scaled_.view(), work_.view(), slopes_.view());
    for (Index p = 0; p < size(); ++p) work_.view()(p, p) = 1 + noise(p);
    factor_.compute(work_.view());
    if (factor_.rank() < size()) return huge;
    // μ = 1ᵀK⁻¹y/1ᵀK⁻¹1. With long lengths it lies far from the values' own mean.
    votes_ = Vector::Ones(size());
    factor_.solve(votes_.data());
    total_votes_ = dot(votes_, Vector::Ones(size()));
    mean_ = dot(votes_, y_) / total_votes_;
    const Vector centred = y_.array() - mean_;
    shares_ = centred;
    factor_.solve(shares_.data());
    variance_ = std::max(dot(centred, shares_) / count_, 1e-300);
    double cost = count_ / 2 * std::log(variance_);
    for (Index p = 0; p < size(); ++p)
      cost += weights_[p] > 0 ? std::log(factor_.upper()(p, p)) : 0;
    return cost;
  }

  /// Of that cost by the logarithms: Σ W∘∂K/2, with W = K⁻¹ − α·αᵀ/σ² and α = K⁻¹(y − μ).
  Vector gradient() {
    const Panel<double> w = invert();
    Vector result = Vector::Zero(features() + 1);
    for (Index p = 0; p < size(); ++p) {
      add_scaled(w[p], -shares_[p] / variance_, shares_.data(), size());
      if (weights_[p] > 0) result[features()] += w(p, p) * nugget() / weights_[p] / 2;
      w(p, p) = 0;
    }
    // Σ_pq M_pq·(z_p − z_q)² = 2·Σ_p z_p·(z_p·Σ_q M_pq − Σ_q M_pq·z_q), for M = W∘k′
    multiply_elements(w, w, slopes_.view());
    const Vector ones = Vector::Ones(size());
    Vector sums(size());
    for (Index p = 0; p < size(); ++p) sums[p] = dot(w[p], ones.data(), size());
    Buffer<double> pulled(features(), size());
    multiply(pulled.view(), scaled_.view(), w);
    for (Index f = 0; f < features(); ++f) {
      const double* z = scaled_.view()[f];
      for (Index p = 0; p < size(); ++p)
        result[f] += 2 * z[p] * (z[p] * sums[p] - pulled.view()(f, p));
    }
    return result;
  }

  /// Each run of points as the others predict it, from the factor: its residuals are
  /// P_BB⁻¹·α_B, and that same matrix is their covariance. P is K⁻¹, less what goes into μ.
  /// `ends` closes each run.
  Posterior held_out(const std::vector<Index>& ends) {
    const Panel<double> inverse = invert();
    for (Index p = 0; p < size(); ++p)
      add_scaled(inverse[p], -votes_[p] / total_votes_, votes_.data(), size());
    Posterior result{shares_, Vector(size())};
    Index first = 0;
    for (const Index end : ends) {
      const Cholesky block(inverse.slice(first, end - first).columns(first, end - first));
      block.solve(result.mean.data() + first);
      result.variance.segment(first, end - first) = block.inverse_diagonal();
      first = end;
    }
    result.mean = y_ - result.mean;
    for (Index p = 0; p < size(); ++p)
      result.variance[p] = variance_ * std::clamp(result.variance[p] - noise(p), jitter(), 2.0);
    return result;
  }

  /// At points, a column each.
  Posterior predict(Panel<const double> x) const {
    Posterior result{Vector(x.cols), Vector(x.cols)};
    Buffer<double> z(features(), block_rows);
    Buffer<double> k(size(), block_rows);
    Buffer<double> row(1, block_rows);
    for (Index first = 0; first < x.cols; first += block_rows) {
      const Index count = std::min(block_rows, x.cols - first);
      const Panel<double> part = k.view().columns(0, count);
      const Panel<double> sums = row.view().columns(0, count);
      scale(x.columns(first, count), z.view());
      correlate(z.view().columns(0, count), part, {});
      multiply(sums, panel(shares_.data(), 1, size()), part);
      result.mean.segment(first, count) = Vector::Map(sums.data, count).array() + mean_;
      multiply(sums, panel(votes_.data(), 1, size()), part);
      const Vector of_mean = (1 - Vector::Map(sums.data, count).array()).square() / total_votes_;
      factor_.forward(part);
      column_energies(part, sums);
      for (Index p = 0; p < count; ++p)
        result.variance[first + p] = variance_ * std::max(1 - sums(0, p) + of_mean[p], jitter());
    }
    return result;
  }

 private:
  /// What rounding does to K, and so the least nugget.
  double jitter() const { return 2e-16 * static_cast<double>(size()); }
  double nugget() const { return std::exp(hyper_.logs[features()]); }
  double noise(Index p) const { return weights_[p] > 0 ? jitter() + nugget() / weights_[p] : 1e9; }

  void scale(Panel<const double> x, Panel<double> z) const {
    for (Index f = 0; f < features(); ++f) {
      const double rate = std::exp(hyper_.logs[f]);
      for (Index p = 0; p < x.cols; ++p) z(f, p) = rate * x(f, p);
    }
  }

  /// Of the process's own points, a row each, with the scaled points z; and k′ if there is a place.
  void correlate(Panel<const double> z, Panel<double> k, Panel<double> slopes) const {
    dispatch<double>([&]<class P>() ACCRETE_KERNEL {
      for (Index p = 0; p < size(); ++p) {
        for (Index c = 0; c < z.cols; c += P::lanes) {
          P r2 = 0;
          for (Index f = 0; f < features(); ++f) {
            const P step = P::load(z[f] + c) - scaled_.view()(f, p);
            r2 = mad(step, step, r2);
          }
          const auto [value, slope] = correlation(hyper_.kernel, r2);
          value.store(k[p] + c);
          if (slopes.rows > 0) slope.store(slopes[p] + c);
        }
      }
    });
  }

  /// K⁻¹ = LᵀL, skipping the zeros of the triangle L.
  Panel<double> invert() {
    const Buffer<double> lower = factor_.inverse_factor();
    const Panel<double> inverse = work_.view();
    for (Index i = 0; i < size(); i += strip_rows) {
      const Index count = std::min(strip_rows, size() - i);
      const Panel<const double> rest = lower.view().slice(i, size() - i);
      multiply(inverse.slice(i, count).columns(i, size() - i), rest.columns(i, count).transposed(),
               rest.columns(i, size() - i));
    }
    for (Index p = 0; p < size(); ++p) {
      for (Index q = 0; q < p; ++q) inverse(p, q) = inverse(q, p);
    }
    return inverse;
  }

  Buffer<double> x_;
  Buffer<double> scaled_;  ///< x over the lengths
  Vector y_;
  Vector weights_;
  double count_;
  Hyperparameters hyper_;
  Buffer<double> slopes_;
  Buffer<double> work_;
  Cholesky factor_;
  Vector votes_;  ///< K⁻¹1
  double total_votes_ = 1;
  double mean_ = 0;
  Vector shares_;  ///< α
  double variance_ = 1;
};

}  // namespace accrete::detail
