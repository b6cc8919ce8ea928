#pragma once

// Fits a model with every choice made from the data.

#include <utility>
#include <vector>

#include "accrete/fit/steps.hpp"
#include "accrete/model/model.hpp"

namespace accrete {

namespace detail {

/// The columns with the options' weights. Those are taken relative to the largest, and none that is
/// above 0 is left so small that float would lose it.
template <Real Scalar>
Rows weighted_rows(typename StoredRows<Scalar>::Columns columns, const FitOptions& options,
                   Team team) {
  const std::vector<double>& given = options.weights.values;
  team.together([&] { require_none_or(columns.rows, given.size(), "weights"); });
  double top = 0;
  for (const double weight : given) top = is_finite(weight) ? std::max(top, weight) : top;
  for (const double other : team.gather({top})) top = std::max(top, other);
  if (!given.empty()) {
    const auto weights = std::make_shared<std::vector<Scalar>>();
    for (const double weight : given) {
      const bool counts = is_finite(weight) && weight > 0;
      weights->push_back(static_cast<Scalar>(counts ? std::max(weight / top, 1e-37) : weight));
    }
    columns.weights = {weights->data()};
    columns.owner =
        std::make_shared<std::pair<std::shared_ptr<const void>, std::shared_ptr<const void>>>(
            std::move(columns.owner), weights);
  }
  return make_rows<StoredRows<Scalar>>(std::move(columns), std::move(team));
}

}  // namespace detail

/// `fit` for columns that lie anywhere in memory, which it does not copy. With a team, they are
/// this process's share of the rows, and every process gets the same model.
template <Real Scalar>
Model<Scalar> fit_columns(typename StoredRows<Scalar>::Columns columns,
                          const FitOptions& options = {}, Team team = {}) {
  return Model<Scalar>(detail::fit_parts(
      detail::weighted_rows<Scalar>(std::move(columns), options, std::move(team)), options));
}

/// Fits a model to inputs and targets, a pattern per row. Scaling, size, regularisation and trainer
/// all come from the data. NaN marks a missing value.
template <class X,
          class Scalar = std::conditional_t<std::same_as<typename X::Scalar, float>, float, double>>
Model<Scalar> fit(const Eigen::DenseBase<X>& inputs,
                  const std::type_identity_t<TableRef<Scalar>>& targets,
                  const FitOptions& options = {}, Team team = {}) {
  const TableRef<Scalar> x(inputs);
  typename StoredRows<Scalar>::Columns columns;
  team.together([&] { columns = detail::borrow<Scalar>(x, targets, VectorOf<Scalar>{}); });
  return fit_columns<Scalar>(std::move(columns), options, std::move(team));
}

}  // namespace accrete
