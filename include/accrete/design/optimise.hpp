#pragma once

// The best design that a model knows of.

#include "accrete/design/design.hpp"

#ifndef ACCRETE_COMPILED
#include "accrete/design/optimum_search.hpp"
#endif

namespace accrete {
namespace detail {

/// Defined in design/optimum_search.hpp.
template <Real Scalar>
Optimum find_optimum(const Model<Scalar>& model, const DesignOptions& options);

}  // namespace detail

/// Searches from many starts, among the inputs whose status is ok. Throws if none of those meets
/// the goal and the limits, and says how near it came.
template <Real Scalar>
Optimum optimise(const Model<Scalar>& model, const DesignOptions& options = {}) {
  return detail::find_optimum(model, options);
}

}  // namespace accrete
