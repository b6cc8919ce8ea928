#pragma once

// Repeats the whole of a fit on parts of the rows.

#include <utility>

#include "accrete/fit/fit.hpp"
#include "accrete/model/metrics.hpp"

#ifndef ACCRETE_COMPILED
#include "accrete/fit/refits.hpp"
#endif

namespace accrete {
namespace detail {

/// Defined in fit/refits.hpp.
template <Real Scalar>
CrossValidation<Scalar> refit_by_folds(const TableRef<Scalar>& x, const TableRef<Scalar>& targets,
                                       Index folds, FitOptions options);

}  // namespace detail

/// Repeats the whole of `fit` without each of `folds` blocks of rows. Groups and repeats stay
/// whole. With a time order, each block is predicted from the rows before it, and one more block
/// comes first.
template <class X,
          class Scalar = std::conditional_t<std::same_as<typename X::Scalar, float>, float, double>>
CrossValidation<Scalar> cross_validate(const Eigen::DenseBase<X>& inputs,
                                       const std::type_identity_t<TableRef<Scalar>>& targets,
                                       Index folds = 5, FitOptions options = {}) {
  detail::require(folds >= 2 && folds <= 250, "folds must be from 2 to 250, not ", folds);
  return detail::refit_by_folds<Scalar>(TableRef<Scalar>(inputs), targets, folds,
                                        std::move(options));
}

}  // namespace accrete
