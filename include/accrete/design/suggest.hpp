#pragma once

// The runs that are most worth making next.

#include <type_traits>

#include "accrete/design/design.hpp"

#ifndef ACCRETE_COMPILED
#include "accrete/design/next_runs.hpp"
#endif

namespace accrete {
namespace detail {

/// Defined in design/next_runs.hpp.
template <Real Scalar>
Suggestions find_next_runs(const TableRef<Scalar>& x, const TableRef<Scalar>& targets,
                           const DesignOptions& options, Index count, const FitOptions& columns);

}  // namespace detail

/// `count` new runs, by expected improvement on a Gaussian process of the runs so far. A run whose
/// target is NaN is under way or has failed, and is not repeated either. While the runs are too
/// few, the new ones fill the space. A `count` of 0 gives one run, or enough of those to start on.
/// `columns` says what it does to `fit`: names, categories, periods, derivatives and weights.
template <Real Scalar = double>
Suggestions suggest(const std::type_identity_t<TableRef<Scalar>>& inputs,
                    const std::type_identity_t<TableRef<Scalar>>& targets,
                    const DesignOptions& options = {}, Index count = 0,
                    const FitOptions& columns = {}) {
  return detail::find_next_runs<Scalar>(inputs, targets, options, count, columns);
}

}  // namespace accrete
