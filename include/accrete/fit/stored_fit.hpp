#pragma once

// The way into a fit from columns in memory. Below it nothing depends on their precision.

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "accrete/fit/angle_fit.hpp"
#include "accrete/model/model.hpp"

namespace accrete::detail {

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

template <Real Scalar>
ModelParts fit_stored(typename StoredRows<Scalar>::Columns columns, const FitOptions& options,
                      Team team) {
  return fit_parts(weighted_rows<Scalar>(std::move(columns), options, std::move(team)), options);
}

template <Real Scalar>
Model<Scalar> fit_tables(const TableRef<Scalar>& x, const TableRef<Scalar>& targets,
                         const FitOptions& options, Team team) {
  typename StoredRows<Scalar>::Columns columns;
  team.together([&] { columns = borrow<Scalar>(x, targets, VectorOf<Scalar>{}); });
  return Model<Scalar>(fit_stored<Scalar>(std::move(columns), options, std::move(team)));
}

}  // namespace accrete::detail
