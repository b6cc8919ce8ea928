#pragma once

// Generated tables, and what a model makes of them.

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "support/fixtures.hpp"

namespace problems_to_fit {

using Row = Eigen::RowVectorXd;
using Formula = std::function<double(const Row&)>;
using Box = std::vector<std::pair<double, double>>;

inline Box unit_box(std::size_t inputs) { return Box(inputs, {0, 1}); }

inline TableOf<double> scattered(Index rows, const Box& box, Random& random) {
  TableOf<double> x(rows, std::ssize(box));
  for (Index p = 0; p < rows; ++p) {
    for (Index i = 0; i < x.cols(); ++i)
      x(p, i) = std::lerp(box[i].first, box[i].second, random.uniform());
  }
  return x;
}

/// Every combination of so many even levels, with the first input changing slowest.
inline TableOf<double> grid(Index levels, const Box& box) {
  TableOf<double> x(std::lround(std::pow(levels, box.size())), std::ssize(box));
  for (Index p = 0; p < x.rows(); ++p) {
    for (Index i = x.cols() - 1, rest = p; i >= 0; --i, rest /= levels) {
      const double share = static_cast<double>(rest % levels) / static_cast<double>(levels - 1);
      x(p, i) = std::lerp(box[i].first, box[i].second, share);
    }
  }
  return x;
}

inline Vector values_of(const Formula& f, const TableOf<double>& x) {
  Vector y(x.rows());
  for (Index p = 0; p < x.rows(); ++p) y[p] = f(x.row(p));
  return y;
}

/// By central differences, a column for each input.
inline TableOf<double> gradients_of(const Formula& f, const TableOf<double>& x) {
  TableOf<double> slopes(x.rows(), x.cols());
  for (Index p = 0; p < x.rows(); ++p)
    slopes.row(p) =
        differences([&](const Vector& at) { return filled(1, f(at.transpose())); }, x.row(p));
  return slopes;
}

/// The formula with noise of this deviation.
inline Formula noisy(Formula f, double deviation, Random& random) {
  return [f = std::move(f), deviation, &random](const Row& x) {
    return f(x) + deviation * random.normal();
  };
}

inline double hill(const Row& x) { return std::cos(2.5 * x[0] + x[1]) + x[1] * x[2] * x[2]; }

/// One target's predictions beside the truth.
struct Outcome {
  Outcome(const Model<double>& model, const TableOf<double>& x, Vector actual, Index target = 0)
      : truth(std::move(actual)) {
    const Assessment<double> all = model.assess(x);
    value = all.value.col(target);
    low = all.low.col(target);
    high = all.high.col(target);
  }
  Outcome(const Model<double>& model, const TableOf<double>& x, const Formula& f)
      : Outcome(model, x, values_of(f, x)) {}

  double rmse() const { return std::sqrt((value - truth).cwiseAbs2().mean()); }
  /// Over the truth's deviation.
  double error() const {
    return rmse() / std::sqrt((truth.array() - truth.mean()).square().mean());
  }
  double worst_relative() const { return (value.array() / truth.array() - 1).abs().maxCoeff(); }
  double below() const { return (truth.array() < low.array()).cast<double>().mean(); }
  double above() const { return (truth.array() > high.array()).cast<double>().mean(); }
  double coverage() const { return 1 - below() - above(); }

  Vector truth;
  Vector value;
  Vector low;
  Vector high;
};

inline double claimed_error(const Model<double>& model) { return model.parts().summary.error[0]; }

/// All of them, one after the other.
inline std::string warnings_of(const Model<double>& model) {
  std::string text;
  for (const std::string& warning : model.parts().summary.warnings) text += warning;
  return text;
}

inline std::vector<Index> rows_set_aside(const Model<double>& model) {
  std::vector<Index> rows;
  for (const SetAside& cell : model.parts().summary.set_aside) rows.push_back(cell.row);
  return rows;
}

}  // namespace problems_to_fit
