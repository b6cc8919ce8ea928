#pragma once

// A network's mean squared error: in all, by output and by pattern.

#include "accrete/net/mlp.hpp"
#include "accrete/objective/objective.hpp"

namespace accrete {

/// The weighted mean of the squared residuals over patterns and outputs.
template <Real Scalar, Activation Unit>
double mse(const Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data, int threads = 0) {
  Objective objective({.architecture = net.architecture(),
                       .rows = data.source(),
                       .precision = detail::precision_of<Scalar>,
                       .threads = threads});
  return objective.cost(detail::cast<double>(net.weights()));
}

/// The weighted mean of the squared residuals of each output.
inline Vector mse_by_output(const Network& network, const Rows& rows, int threads = 0) {
  detail::check_match(network.architecture, *rows, "data");
  const Index outputs = rows->outputs();
  Pass<double> pass({.architecture = network.architecture, .rows = rows, .threads = threads},
                    {{}, outputs + 1});
  pass.reduce([&](Signals<double>& block, Sums<double>& sums) {
    block.forward(network.weights.data());
    SquaredError::evaluate(block);
    for (Index m = 0; m < outputs; ++m) {
      sums.scalar(m) += detail::sum_of_products<double>(block.deltas(block.depth()).row(m),
                                                        block.outputs().row(m));
    }
    sums.scalar(outputs) += block.total_weight();
  });
  Vector errors(outputs);
  for (Index m = 0; m < outputs; ++m) errors[m] = pass.scalar(m) / pass.scalar(outputs);
  return errors;
}

template <Real Scalar, Activation Unit>
Vector mse_by_output(const Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data, int threads = 0) {
  return mse_by_output(net.network(), data.source(), threads);
}

/// Each pattern's squared residual, averaged over the outputs and not weighted.
template <Real Scalar, Activation Unit>
Vector mse_by_pattern(const Mlp<Scalar, Unit>& net, const Dataset<Scalar>& data, int threads = 0) {
  detail::check_match(net.architecture(), *data.source(), "data");
  Vector errors = detail::zeros(data.rows());
  detail::map_blocks<Scalar>(
      net.architecture(), *data.source(), threads, [&](Index first, Signals<Scalar>& block) {
        block.forward(net.weights().data());
        SquaredError::evaluate(block);
        const auto residuals = detail::as_matrix(block.outputs());
        for (Index m = 0; m < net.outputs(); ++m)
          errors.segment(first, block.count()) +=
              residuals.row(m).template cast<double>().cwiseAbs2().transpose();
      });
  return errors / static_cast<double>(net.outputs());
}

}  // namespace accrete
