#pragma once

// Fits a model with every choice made from the data.

#include <utility>

#include "accrete/fit/prepare/options.hpp"
#include "accrete/model/model.hpp"

#ifndef ACCRETE_COMPILED
#include "accrete/fit/stored_fit.hpp"
#endif

namespace accrete {

namespace detail {

// These are defined in fit/stored_fit.hpp.
template <Real Scalar>
Model<Scalar> fit_tables(const TableRef<Scalar>& x, const TableRef<Scalar>& targets,
                         const FitOptions& options, Team team);
template <Real Scalar>
ModelParts fit_stored(typename StoredRows<Scalar>::Columns columns, const FitOptions& options,
                      Team team);

}  // namespace detail

/// `fit` for columns that lie anywhere in memory, which it does not copy. With a team, they are
/// this process's share of the rows, and every process gets the same model.
template <Real Scalar>
Model<Scalar> fit_columns(typename StoredRows<Scalar>::Columns columns,
                          const FitOptions& options = {}, Team team = {}) {
  return Model<Scalar>(detail::fit_stored<Scalar>(std::move(columns), options, std::move(team)));
}

/// Fits a model to inputs and targets, a pattern per row. Scaling, size, regularisation and trainer
/// all come from the data. NaN marks a missing value.
template <class X,
          class Scalar = std::conditional_t<std::same_as<typename X::Scalar, float>, float, double>>
Model<Scalar> fit(const Eigen::DenseBase<X>& inputs,
                  const std::type_identity_t<TableRef<Scalar>>& targets,
                  const FitOptions& options = {}, Team team = {}) {
  return detail::fit_tables<Scalar>(TableRef<Scalar>(inputs), targets, options, std::move(team));
}

}  // namespace accrete
