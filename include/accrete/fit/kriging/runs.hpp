#pragma once

// A fit's rows in memory, as Gaussian processes take them.

#include <algorithm>
#include <vector>

#include "accrete/fit/kriging/gaussian_process.hpp"
#include "accrete/fit/prepare/fit_data.hpp"

namespace accrete::detail {

/// All of a fit's rows, fold after fold, as a view's networks would see them. A lone target has its
/// slopes too, if they are wanted.
struct Runs {
  /// Of the target along a direction of the features, at one run.
  struct KnownSlope {
    Index run = 0;
    Vector direction;
    double value = 0;
  };

  Runs(const FitData& data, const Committee& view, bool with_slopes) {
    Index count = 0;
    for (Index fold = 0; fold < data.folds().count(); ++fold)
      ends.push_back(count += data.held_out(fold)->rows());
    const Index outputs = std::ssize(view.outputs);
    Matrix fields(outputs + 1 + std::ssize(view.features), count);
    for (Index fold = 0; fold < data.folds().count(); ++fold) {
      const Rows rows =
          data.encoded(data.held_out(fold), view, with_slopes && outputs == 1 ? 1 : 0);
      const Buffer<double> part = read_all<double>(*rows);
      const Index first = ends[fold] - part.cols();
      copy(part.view().slice(0, fields.rows()), panel(fields).columns(first, part.cols()));
      for (Index p = 0; p < part.cols(); ++p)
        add_slopes(*rows, part.view().columns(p, 1), first + p);
    }
    features = fields.bottomRows(std::ssize(view.features));
    weights = fields.row(outputs) / fields.row(outputs).maxCoeff();
    present = (fields.topRows(outputs).array() != MaskedSquaredError::absent).cast<double>();
    for (Index m = 0; m < outputs; ++m)
      present.row(m) = (weights.array() > 0).select(present.row(m).transpose(), 0);
    values = fields.topRows(outputs).cwiseProduct(present);
  }

  Index count() const { return weights.size(); }

  /// A process for the first `most` rows, which are whole folds and so a fair sample, and for an
  /// even share of their slopes.
  GaussianProcess process(const Vector& y, Index most,
                          Index most_slopes = FitTuning::kriging_slopes) const {
    most = std::min(most, count());
    if (slopes.empty()) return {panel(features).columns(0, most), y.head(most), weights.head(most)};
    const Index known = std::count_if(slopes.begin(), slopes.end(),
                                      [&](const KnownSlope& s) { return s.run < most; });
    const double share =
        std::min(1.0, ratio(static_cast<double>(most_slopes), static_cast<double>(known)));
    std::vector<Index> runs;
    std::vector<double> measured;
    Matrix directions = Matrix::Zero(features.rows(), most + known);
    Random random(1);
    auto slope = slopes.begin();
    for (Index run = 0; run < most; ++run) {
      runs.push_back(run);
      measured.push_back(y[run]);
      for (; slope != slopes.end() && slope->run == run; ++slope) {
        if (random.uniform() >= share) continue;
        directions.col(std::ssize(runs)) = slope->direction;
        runs.push_back(run);
        measured.push_back(slope->value);
      }
    }
    return {panel(columns_of(features, runs)), Vector::Map(measured.data(), std::ssize(runs)),
            weights(runs), panel(directions).columns(0, std::ssize(runs))};
  }

  std::vector<Index> ends;  ///< of each fold
  Matrix features;
  Matrix values;  ///< 0 where they are not `present`
  Matrix present;
  Vector weights;
  std::vector<KnownSlope> slopes;  ///< in the order of their runs

 private:
  void add_slopes(const RowSource& rows, Panel<const double> row, Index run) {
    for_each_slope(rows.slopes(), slope_part(rows, row),
                   [&](const Slope& slope, Panel<const double> own) {
                     Vector direction = zeros(rows.inputs());
                     for (Index k = 1; k < own.rows; ++k)
                       direction[slope.inputs[k - 1]] = own(k, 0);
                     if ((direction.array() != 0).any())
                       slopes.push_back({run, std::move(direction), own(0, 0)});
                   });
  }
};

}  // namespace accrete::detail
