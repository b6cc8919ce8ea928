#pragma once

// A fitted model, as users hold it.

#include <memory>
#include <string>
#include <vector>

#include "accrete/data/table_ref.hpp"
#include "accrete/model/evaluator.hpp"
#include "accrete/net/map_blocks.hpp"

namespace accrete {

/// Predictions with the means to judge them, a row for each pattern.
template <Real Scalar>
struct Assessment {
  /// As from `Model::predict`.
  TableOf<Scalar> value;
  /// The interval's ends, if the model `has_intervals`.
  TableOf<Scalar> low;
  TableOf<Scalar> high;
  /// Classes: a column for each.
  TableOf<Scalar> probabilities;
  std::vector<Status> status;
  /// From the training data; above 1 is far.
  VectorOf<Scalar> distance;
};

/// A fitted model. It takes and returns the user's units, with a pattern per row, NaN for a missing
/// input and a category as the index of its level. Copies are cheap, and const member functions
/// may be called from any number of threads.
template <Real Scalar>
class Model {
 public:
  explicit Model(ModelParts parts);

  /// The same model, evaluated in another precision.
  template <Real Other>
  explicit Model(const Model<Other>& other) : Model(other.parts()) {}

  const ModelParts& parts() const { return model_->parts; }
  const Encoding& encoding() const { return parts().encoding; }
  Index inputs() const { return std::ssize(encoding().inputs); }
  Index targets() const { return std::ssize(encoding().targets); }
  bool has_intervals() const { return parts().has_intervals(); }

  /// What was chosen, the error to expect, and which inputs matter.
  std::string summary() const;

  /// "ok", or the kind of trouble and the input to blame: "out_of_range: depth".
  std::string describe(Status status) const { return encoding().describe(status); }

  /// A column for each target; for classes, the most probable one's value. Use `assess` to learn
  /// whether the numbers can be trusted.
  TableOf<Scalar> predict(const TableRef<Scalar>& x, int threads = 0) const;

  /// Predictions, intervals that should hold the truth with probability `level`, and statuses.
  Assessment<Scalar> assess(const TableRef<Scalar>& x, double level = 0.9, int threads = 0) const;

  /// A classifier's calibrated probabilities, a column for each of `encoding().classes`.
  TableOf<Scalar> probabilities(const TableRef<Scalar>& x, int threads = 0) const {
    detail::require(encoding().classifies(), "only a classifier has probabilities");
    return assess(x, 0.9, threads).probabilities;
  }

  /// For inner loops and optimisers: value, interval, status and derivatives in one call.
  Evaluator<Scalar> evaluator(double level = 0.9) const { return {model_, level}; }

  /// The same for a single pattern, given as a row or a column.
  Prediction<Scalar> explain(const TableRef<Scalar>& x, double level = 0.9) const;

  /// Fits the intervals, or the probabilities, to rows that the networks have not seen, and claims
  /// the error that they show.
  void recalibrate(const TableRef<Scalar>& x, const TableRef<Scalar>& y);

 private:
  void check_inputs(Index count) const {
    detail::require(count == inputs(), "the model takes patterns of ", inputs(), " inputs, not ",
                    count);
  }

  void for_each_block(
      const TableRef<Scalar>& x, int threads,
      detail::FunctionRef<void(detail::ModelPass<Scalar>&, Selection)> visit) const {
    check_inputs(x.cols());
    detail::deal_blocks(
        x.rows(), parts().weights(), threads,
        [&] { return detail::ModelPass<Scalar>(*model_, std::min(detail::block_rows, x.rows())); },
        [&](detail::ModelPass<Scalar>& pass, Selection rows) {
          pass.load(x.view().slice(rows.first, rows.count).transposed());
          visit(pass, rows);
        });
  }

  void write_values(detail::ModelPass<Scalar>& pass, Selection rows,
                    TableOf<Scalar>& values) const {
    for (Index m = 0; m < values.cols(); ++m) {
      for (Index p = 0; p < rows.count; ++p)
        values(rows[p], m) =
            static_cast<Scalar>(encoding().classifies() ? pass.label(p) : pass.value(m, p));
    }
  }

  std::shared_ptr<const detail::RoundedParts<Scalar>> model_;
};

}  // namespace accrete

#ifndef ACCRETE_COMPILED
#include "accrete/model/model_members.hpp"
#endif
