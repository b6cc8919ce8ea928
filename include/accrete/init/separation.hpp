#pragma once

// Takes means or a linear fit out of the data, and puts them back into the network.

#include <algorithm>
#include <vector>

#include "accrete/net/fold.hpp"
#include "accrete/net/mlp.hpp"
#include "accrete/objective/output_solver.hpp"

namespace accrete {

/// Data with something simple taken out. Train on `data`, then `restore` the network.
template <Real Scalar>
class Separation {
 public:
  Separation(const Dataset<Scalar>& whole, detail::AffineMap affine)
      : data(detail::cached<Scalar>(detail::mapped(whole.source(), affine))),
        map_(std::move(affine)) {}

  /// The network for the original inputs and targets.
  template <Activation Unit>
  Mlp<Scalar, Unit> restore(const Mlp<Scalar, Unit>& net) const {
    detail::check_match(net.architecture(), *data.source(), "separated data");
    return Mlp<Scalar, Unit>(detail::fold(net.network(), map_));
  }

  Dataset<Scalar> data;

 private:
  detail::AffineMap map_;
};

/// Takes out each input's and each target's mean.
template <Real Scalar>
Separation<Scalar> separate_means(const Dataset<Scalar>& data) {
  return {data,
          {.input_centre = detail::input_moments(data.source(), detail::Order::means).mean,
           .target_centre = detail::target_moments(data.source(), detail::Order::means).mean}};
}

/// Like inputs, such as lagged samples of one signal, and the outputs that share their level.
struct LevelGroup {
  std::vector<Index> inputs = {};
  std::vector<Index> outputs = {};
  /// Append the group's mean as an input, for a mapping that depends on the level.
  bool keep_level = false;
};

/// Takes out, pattern by pattern, each group's mean from its inputs and outputs.
template <Real Scalar>
Separation<Scalar> separate_means(const Dataset<Scalar>& data,
                                  const std::vector<LevelGroup>& groups) {
  const Index n = data.inputs();
  const Index levels =
      std::count_if(groups.begin(), groups.end(), [](const LevelGroup& g) { return g.keep_level; });
  detail::AffineMap affine{.input_mix = Matrix::Identity(n + levels, n),
                           .linear_part = detail::zeros(data.outputs(), n)};
  Index level_row = n;
  for (const LevelGroup& group : groups) {
    detail::require(!group.inputs.empty(), "a group has no inputs");
    Eigen::RowVectorXd mean = Eigen::RowVectorXd::Zero(n);
    for (const Index i : group.inputs) {
      detail::require(i >= 0 && i < n, "a group names input ", i, " of ", n);
      mean[i] += 1.0 / static_cast<double>(group.inputs.size());
    }
    for (const Index i : group.inputs) affine.input_mix.row(i) -= mean;
    for (const Index m : group.outputs) {
      detail::require(m >= 0 && m < data.outputs(), "a group names output ", m, " of ",
                      data.outputs());
      affine.linear_part.row(m) += mean;
    }
    if (group.keep_level) affine.input_mix.row(level_row++) = mean;
  }
  return {data, std::move(affine)};
}

/// Takes the least-squares linear fit out of the targets.
template <Real Scalar>
Separation<Scalar> separate_linear_part(const Dataset<Scalar>& data) {
  const Problem linear = detail::data_problem(data.source(), 0);
  Vector weights = detail::zeros(linear.architecture.size());
  OutputSolver(linear).solve(weights);
  const Layer& output = linear.architecture.output();
  const auto u = detail::as_matrix(output.of(weights.data()));
  return {data,
          {.target_centre = u.col(output.threshold_column()),
           .linear_part = u.leftCols(data.inputs())}};
}

}  // namespace accrete
