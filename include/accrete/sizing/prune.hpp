#pragma once

// Smaller networks from the most useful units of a trained one.

#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/kernel/cholesky.hpp"
#include "accrete/net/surgery.hpp"
#include "accrete/objective/unit_ranking.hpp"
#include "accrete/sizing/family.hpp"
#include "accrete/train/options.hpp"

namespace accrete {
namespace detail {

/// The least-squares outputs as a sum over orthonormal functions q = T·a, in the order constant,
/// bypass inputs, units. Cutting the sum short gives the best fit with fewer units.
class OrthonormalOutputs {
 public:
  explicit OrthonormalOutputs(const Problem& problem, Vector weights)
      : problem_(problem),
        output_(problem.architecture.output()),
        weights_(std::move(weights)),
        sums_(problem_) {
    fill(output_.of(weights_.data()), 0);
    sums_.accumulate(weights_);
    const Index size = output_.fan_in();
    Matrix reorder = zeros(size, size);
    for (Index b = 0; b < size; ++b) reorder(b, output_.constant_first(b)) = 1;
    const Matrix gram =
        product(panel(product(panel(reorder), panel(sums_.gram()))), panel(reorder).transposed());
    transform_ = product(Cholesky(panel(gram), dependence_tolerance).inverse_factor().view(),
                         panel(reorder));
    coefficients_ = product(panel(sums_.correlations()), panel(transform_).transposed());
  }

  /// The MSE with 1, 2, … units, all from one pass.
  std::vector<double> errors(const Rows& rows) const {
    check_match(problem_.architecture, *rows, "validation data");
    const Index units = output_.from_units;
    Pass<double> pass(
        {.architecture = problem_.architecture, .rows = rows, .threads = problem_.threads},
        {{}, units + 1}, output_.fan_in());
    pass.reduce([&](Signals<double>& block, Sums<double>& sums) {
      block.forward(weights_.data(), block.depth());
      const Panel<double> q = block.spare(0, output_.fan_in());
      const Panel<double> residuals = block.targets();
      multiply(q, panel(transform_), sums_.centred_basis(block));
      for (Index b = 0; b < q.rows; ++b) {
        multiply(residuals, panel(coefficients_).columns(b, 1), q.row(b), Update::subtract);
        if (b <= output_.from_inputs) continue;
        multiply_elements(block.outputs(), residuals, block.weight());
        sums.scalar(b - output_.from_inputs - 1) +=
            sum_of_products<double>(block.outputs(), residuals);
      }
      sums.scalar(units) += block.total_weight();
    });
    std::vector<double> result;
    for (Index j = 0; j < units; ++j)
      result.push_back(pass.scalar(j) / problem_.divisor(pass.scalar(units)));
    return result;
  }

  Network network(Index units) const {
    const Index kept = output_.from_inputs + 1 + units;
    Matrix u = product(panel(coefficients_).columns(0, kept), panel(transform_).slice(0, kept));
    for (Index m = 0; m < u.rows(); ++m) sums_.uncentre(panel(u)[m]);
    Network whole{problem_.architecture, weights_};
    copy(panel(u), output_.of(whole.weights.data()));
    return with_units(whole, first_indices(units));
  }

 private:
  Problem problem_;
  Layer output_;
  Vector weights_;
  BasisSums sums_;
  Matrix transform_;
  Matrix coefficients_;
};

}  // namespace detail

/// Orders the units of the last hidden layer by orthogonal least squares, and returns the networks
/// of the first 1, 2, … of them, each with its best output weights.
template <Real Scalar, Activation Unit>
Family<Scalar, Unit> prune(const Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data,
                           const OptionalData& validation = {}, int threads = 0) {
  detail::require(net.architecture().depth() > 0, "a linear network has no units to prune");
  detail::check_match(net.architecture(), *data.source(), "data");
  const Problem problem{
      .architecture = net.architecture(), .rows = data.source(), .threads = threads};
  const Layer& output = net.architecture().output();
  Network network = net.network();
  detail::fill(output.of(network.weights.data()), 0);
  detail::BasisSums sums(problem);
  sums.accumulate(network.weights);
  network = detail::with_units(network, detail::rank_units(sums, output, 0, output.from_units));

  const detail::OrthonormalOutputs outputs(problem, network.weights);
  const std::vector<double> errors = outputs.errors(data.source());
  const std::vector<double> held_out =
      validation.rows ? outputs.errors(validation.rows) : std::vector<double>();
  Family<Scalar, Unit> family;
  for (std::size_t s = 0; s < errors.size(); ++s) {
    const Index units = static_cast<Index>(s) + 1;
    family.members.push_back(
        {{units, errors[s], errors[s]}, Mlp<Scalar, Unit>(outputs.network(units))});
    if (validation.rows) family.members.back().validation_mse = held_out[s];
  }
  return family;
}

}  // namespace accrete
