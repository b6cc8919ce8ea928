#pragma once

// The Gauss-Newton matrix of the hidden weights, with the output weights eliminated.

#include <utility>

#include "accrete/kernel/cholesky.hpp"
#include "accrete/objective/gauss_newton_sums.hpp"

namespace accrete {

/// The Gauss-Newton model of a least-squares cost, with the output weights eliminated. In blocks
/// for the hidden weights and for each output's weights, half the Hessian is [A B_m; B_mᵀ R].
/// Where the output weights are optimal, and stay so as the hidden weights move by d,
///
///     cost ≈ cost₀ + g·d + dᵀ·S·d,     S = A − Σ_m B_m·R⁻¹·B_mᵀ.
class GaussNewton {
 public:
  /// Makes the dependent functions of R harmless, as a share of each one's energy.
  static constexpr double ridge = 1e-12;

  /// The memory that the model and a factor of S take.
  static double bytes(const Architecture& net) {
    const auto hidden = static_cast<double>(net.output().offset);
    const auto basis = static_cast<double>(net.output().fan_in());
    const auto seeds = static_cast<double>(detail::GaussNewtonSums::seeds(net));
    return sizeof(double) *
           (2.5 * hidden * hidden + 2 * seeds * basis * hidden + 3 * basis * basis);
  }

  /// The multiply-adds that the pass takes for one row, roughly.
  static double work_per_row(const Architecture& net) {
    const auto hidden = static_cast<double>(net.output().offset);
    const auto basis = static_cast<double>(net.output().fan_in());
    const auto seeds = static_cast<double>(detail::GaussNewtonSums::seeds(net));
    return (net.depth() == 1 ? 0.3 : 0.4) * hidden * hidden + (seeds * hidden + basis) * basis;
  }

  explicit GaussNewton(const Problem& problem)
      : problem_(&problem),
        sums_(problem),
        reduced_(size(), size()),
        cross_(detail::GaussNewtonSums::seeds(net()) * basis_size(), size()) {
    detail::require(!problem.has_slopes(), "GaussNewton is for data without derivatives");
  }

  /// Builds the model at `weights` from the first `rows` rows of this process, with
  /// R + damping·I in place of R.
  void update(const Vector& weights, Index rows, double damping = 0) {
    sums_.accumulate(weights, rows);
    const double scale = factor_basis(damping);
    read_hidden(scale);
    read_cross(scale);
    detail::update_upper(reduced_.view(), cross_.view(), detail::Update::subtract);
    if (net().depth() == 1) couple_outputs(weights);
    for (Index l = 0; l < net().depth(); ++l)
      problem_->penalty.add_layer_curvature(net(), l, reduced_.view());
  }

  /// For output weights that are not optimal: of p = −g/2, turns the hidden weights' part into
  /// p − Σ_m B_m·R⁻¹·p_m. Returns Σ_m p_m·R⁻¹·p_m, what the output weights alone would gain.
  double eliminate_outputs(const Vector& weights, Vector& pull) const {
    const Layer& output = net().output();
    detail::Buffer<double> solved =
        detail::to_buffer(output.of(std::as_const(pull).data()).transposed());
    basis_factor_.forward(solved.view());
    const Panel<const double> z = std::as_const(solved).view().transposed();
    if (net().depth() == 1) {
      const Layer& layer = net().layer(0);
      const Matrix mixed = detail::product(output.unit_part(weights.data()).transposed(), z);
      for (Index b = 0; b < z.cols; ++b) {
        for (Index j = 0; j < layer.units; ++j)
          detail::add_scaled(layer.of(pull.data())[j], -mixed(j, b), layer.of(cross()[b])[j],
                             layer.fan_in());
      }
    } else {
      for (Index r = 0; r < cross().rows; ++r)
        detail::add_scaled(pull.data(), -z(r / z.cols, r % z.cols), cross()[r], size());
    }
    return detail::sum_of_products<double>(solved.view(), solved.view());
  }

  /// The number of hidden weights.
  Index size() const { return net().output().offset; }
  /// S, on and above the diagonal.
  Panel<const double> reduced() const { return reduced_.view(); }
  /// The factor of R, penalty and damping included.
  const detail::Cholesky& basis_factor() const { return basis_factor_; }
  /// B_mᵀ with that factor's transpose divided out, seed after seed. With one hidden layer there
  /// is one seed, and the columns of unit j are to be multiplied by V_mj.
  Panel<const double> cross() const { return cross_.view(); }

 private:
  const Architecture& net() const { return problem_->architecture; }
  Index basis_size() const { return net().output().fan_in(); }

  /// Returns the factor that turns sums into means.
  double factor_basis(double damping) {
    Matrix gram(basis_size(), basis_size());
    for (Index b = 0; b < basis_size(); ++b)
      sums_.between(net().depth(), net().depth()).read(b, 0, 0, 1, &gram(b, 0));
    const Index constant = net().output().threshold_column();
    const double scale = detail::ratio(1, problem_->divisor(gram(constant, constant)));
    gram *= scale;
    gram.diagonal().array() = gram.diagonal().array() * (1 + ridge) + damping;
    problem_->penalty.add_curvature(net().depth(), detail::panel(gram));
    basis_factor_.compute(detail::panel(gram));
    return scale;
  }

  void read_hidden(double scale) {
    reduced_.clear();
    for (Index l = 0; l < net().depth(); ++l) {
      const Layer& layer = net().layer(l);
      for (Index above = l; above < net().depth(); ++above) {
        const Layer& other = net().layer(above);
        const detail::PairProducts& block = sums_.between(l, above);
        for (Index w = 0; w < layer.size(); ++w) {
          const Index j = w / layer.fan_in();
          for (Index k = above == l ? j : 0; k < other.units; ++k) {
            block.read(j, k, w - j * layer.fan_in(), scale,
                       other.of(reduced_.view()[layer.offset + w])[k]);
          }
        }
      }
    }
  }

  void read_cross(double scale) {
    for (Index seed = 0; seed * basis_size() < cross_.rows(); ++seed) {
      const Panel<double> rows = cross_.view().slice(seed * basis_size(), basis_size());
      for (Index l = 0; l < net().depth(); ++l) {
        const Layer& layer = net().layer(l);
        const detail::PairProducts& block = sums_.between(l, net().depth());
        for (Index b = 0; b < basis_size(); ++b) {
          for (Index j = 0; j < layer.units; ++j)
            block.read(seed * layer.units + j, 0, b, scale, layer.of(rows[b])[j]);
        }
      }
      basis_factor_.forward(rows);
    }
  }

  /// Multiplies the block of units (j, k) by (VᵀV)_jk.
  void couple_outputs(const Vector& weights) {
    const Layer& layer = net().layer(0);
    const Panel<const double> v = net().output().unit_part(weights.data());
    const Matrix coupling = detail::product(v.transposed(), v);
    detail::Buffer<double> factors(1, size());
    for (Index j = 0; j < layer.units; ++j) {
      for (Index k = j; k < layer.units; ++k)
        detail::fill(layer.of(factors.view().data).row(k), coupling(j, k));
      const Index at = j * layer.fan_in();
      const Panel<double> rows = detail::from_column(reduced_.view().slice(at, layer.fan_in()), at);
      detail::multiply_elements(rows, rows, detail::from_column(factors.view(), at));
    }
  }

  const Problem* problem_;
  detail::GaussNewtonSums sums_;
  detail::Buffer<double> reduced_;
  detail::Buffer<double> cross_;
  detail::Cholesky basis_factor_;
};

}  // namespace accrete
