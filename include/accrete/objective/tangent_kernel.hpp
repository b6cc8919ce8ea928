#pragma once

// The matrix J·Jᵀ of a network, for problems with fewer values than weights.

#include <algorithm>
#include <cmath>

#include "accrete/data/subsets.hpp"
#include "accrete/kernel/cholesky.hpp"
#include "accrete/objective/problem.hpp"

namespace accrete::detail {

/// A least-squares problem seen from its values, one for each output of each row. With J the
/// Jacobian of the values, K = J·Jᵀ is smaller than the Gauss-Newton matrix JᵀJ if there are fewer
/// values than weights. J is never formed: a layer with basis a and deltas δ adds
/// (a_p·a_q)·(δ_p·δ_q) to K_pq. Every process holds all the rows. Values are scaled so that the
/// cost is ‖e‖².
class TangentKernel {
 public:
  /// The output layer adds `output_scale` times its due, so its weights move less.
  TangentKernel(const Problem& problem, double output_scale)
      : net_(problem.architecture),
        frozen_(problem.frozen),
        output_scale_(output_scale),
        base_(net_, 0, problem.values()),
        trial_(net_, 0, problem.values()),
        sums_({net_.shapes()}),
        kernel_(problem.values(), problem.values()),
        strips_(2 * strip_rows, problem.values()),
        work_(1, problem.values()) {
    base_.resize(size());
    trial_.resize(size());
    read_rows(problem);
  }

  Index size() const { return kernel_.rows(); }
  /// K, on and above the diagonal.
  Panel<const double> matrix() const { return kernel_.view(); }

  /// e = t − y
  Vector residuals(const Vector& weights) {
    trial_.forward(weights.data());
    Vector result(size());
    const Index rows = size() / net_.outputs();
    for (Index v = 0; v < size(); ++v) {
      const Index m = v / rows;
      result[v] = seeds()(m, v) * (base_.targets()(m, v) - trial_.outputs()(m, v));
    }
    return result;
  }

  /// Takes J and K at these weights.
  void update(const Vector& weights) {
    base_.forward(weights.data(), net_.depth());
    base_.backward(weights.data());
    for (Index l = 0; l < net_.depth(); ++l)
      fill(base_.deltas(l).slice(0, net_.layer(l).units_within(frozen_)), 0);
    for (Index first = 0; first < size(); first += strip_rows) {
      const Index count = std::min(strip_rows, size() - first);
      const auto products = [&](Index place, Panel<double> of) {
        const Panel<double> result = from_column(strips_.view().slice(place, count), first);
        multiply(result, of.columns(first, count).transposed(), from_column(of, first));
        return result;
      };
      const Panel<double> strip = from_column(kernel_.view().slice(first, count), first);
      fill(strip, 0);
      for (Index l = 0; l <= net_.depth(); ++l) {
        const double scale = scale_of(l);
        map(
            strip,
            [=](auto sum, auto a, auto delta) ACCRETE_KERNEL { return mad(scale * a, delta, sum); },
            strip, products(0, base_.basis(l)), products(strip_rows, base_.deltas(l)));
      }
    }
  }

  /// weights += Jᵀ·shares, which moves the values by K·shares.
  void pull(const Vector& shares, Vector& weights) {
    for (Index l = 0; l <= net_.depth(); ++l) {
      work_.clear();
      add_scaled(work_.view().data, scale_of(l), shares.data(), size());
      multiply_elements(trial_.deltas(l), base_.deltas(l), work_.view());
      for (Index first = 0; first < size(); first += block_rows) {
        const Index count = std::min(block_rows, size() - first);
        sums_.add(l, trial_.deltas(l).columns(first, count), base_.basis(l).columns(first, count));
      }
    }
    sums_.move_into(weights.data());
  }

 private:
  double scale_of(Index l) const { return l == net_.depth() ? output_scale_ : 1; }
  /// A column picks out its value's output, times the root of that value's share in the cost.
  Panel<double> seeds() { return base_.deltas(net_.depth()); }

  /// Each row becomes one pattern for each output.
  void read_rows(const Problem& problem) {
    const Buffer<double> all = read_team(*problem.rows);
    const Index outputs = net_.outputs();
    const Panel<const double> weight = all.view().row(outputs);
    const Index rows = weight.cols;
    const double divisor = problem.divisor(dot(weight.data, filled(rows, 1).data(), rows));
    for (Index m = 0; m < outputs; ++m) {
      copy(all.view().row(m), base_.targets().row(m).columns(m * rows, rows));
      copy(all.view().slice(outputs + 1, net_.inputs()), base_.inputs().columns(m * rows, rows));
      for (Index p = 0; p < rows; ++p) seeds()(m, m * rows + p) = std::sqrt(weight(0, p) / divisor);
    }
    copy(base_.inputs(), trial_.inputs());
  }

  Architecture net_;
  Index frozen_;
  double output_scale_;
  Signals<double> base_;  ///< at the weights of the latest `update`
  Signals<double> trial_;
  Sums<double> sums_;
  Buffer<double> kernel_;
  Buffer<double> strips_;
  Buffer<double> work_;
};

}  // namespace accrete::detail
