#pragma once

// A data set whose cost counts derivatives too.

#include <cmath>
#include <utility>
#include <vector>

#include "accrete/data/dataset.hpp"
#include "accrete/data/derivatives.hpp"
#include "accrete/objective/moments.hpp"

namespace accrete {

/// The same rows with a copy of some derivatives. Each one that is known adds
/// weight·(σ·(∂y/∂x − given))² to its row's squared error, where σ is the deviation of the input x,
/// or 1 for a constant. What a network gets wrong varies about three times within σ, so under the
/// default a derivative counts about as much as a value.
template <Real Scalar>
Dataset<Scalar> with_derivatives(const Dataset<Scalar>& data,
                                 const std::vector<Derivative>& derivatives, double weight = 0.1) {
  detail::require(is_finite(weight) && weight > 0, "the derivatives' weight must be above 0, not ",
                  weight);
  const Vector variances = detail::input_moments(data.source(), detail::Order::variances).variance;
  const Vector rates = (weight * (variances.array() > 0).select(variances, 1)).cwiseSqrt();
  return Dataset<Scalar>(detail::with_slopes(data.source(), derivatives, rates));
}

}  // namespace accrete
