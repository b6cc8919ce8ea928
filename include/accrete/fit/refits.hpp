#pragma once

// The work of `cross_validate`: a fit for each fold, and their predictions put together.

#include <utility>
#include <vector>

#include "accrete/fit/fit.hpp"
#include "accrete/fit/stored_fit.hpp"
#include "accrete/model/metrics.hpp"

namespace accrete::detail {

template <Real Scalar>
CrossValidation<Scalar> refit_by_folds(const TableRef<Scalar>& x, const TableRef<Scalar>& targets,
                                       Index folds, FitOptions options) {
  const std::vector<double> weights = options.weights.values;
  const FitData data(
      weighted_rows<Scalar>(borrow<Scalar>(x, targets, VectorOf<Scalar>{}), options, {}), options,
      folds + !options.order.empty());
  const Folds& blocks = data.folds();
  const Encoding& encoding = data.encoding();

  const auto unknown = [&](Index cols) {
    return TableOf<Scalar>::Constant(x.rows(), cols, static_cast<Scalar>(missing));
  };
  const Index bounds = options.classes ? 0 : targets.cols();
  Assessment<Scalar> all{unknown(targets.cols()),
                         unknown(bounds),
                         unknown(bounds),
                         unknown(std::ssize(encoding.classes)),
                         std::vector<Status>(static_cast<std::size_t>(x.rows()), {Trust::no_input}),
                         unknown(1)};
  // A fold may lack a rare class, so its weight goes to the rows.
  const std::vector<double> class_weights = std::exchange(options.class_weights, {});
  const auto weight = [&](Index p) {
    return (weights.empty() ? 1 : weights[p]) *
           (class_weights.empty() ? 1 : class_weights[encoding.class_of(targets.view()(p, 0))]);
  };
  options.weights.values.resize(static_cast<std::size_t>(x.rows()));
  for (Index fold = 0; fold < blocks.count(); ++fold) {
    // A row of weight 0 has no part in a fit.
    for (Index p = 0; p < x.rows(); ++p)
      options.weights.values[p] = blocks.trains_on(fold, p) ? weight(p) : 0;
    const Model<Scalar> model =
        fit_columns<Scalar>(borrow<Scalar>(x, targets, VectorOf<Scalar>{}), options);
    const Assessment<Scalar> part = model.assess(x, 0.9, options.threads);
    for (Index p = 0; p < x.rows(); ++p) {
      if (!blocks.holds_out(fold, p)) continue;
      all.status[p] = part.status[p];
      all.distance[p] = part.distance[p];
      for (const auto table :
           {&Assessment<Scalar>::value, &Assessment<Scalar>::low, &Assessment<Scalar>::high}) {
        for (Index m = 0; m < (part.*table).cols(); ++m) (all.*table)(p, m) = (part.*table)(p, m);
      }
      for (Index m = 0; m < all.probabilities.cols(); ++m) {
        const Index own = model.encoding().class_of(encoding.classes[m].value);
        all.probabilities(p, m) = own < 0 ? 0 : part.probabilities(p, own);
      }
    }
  }
  Metrics metrics = score(encoding, all, targets);
  return {std::move(metrics), std::move(all)};
}

}  // namespace accrete::detail
