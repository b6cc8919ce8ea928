#pragma once

// Picks the few features of a wide table that plainly matter.

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/fit/prepare/fit_data.hpp"

namespace accrete::detail {

/// Forward selection. Each step takes the row of `x` that explains most of what is left of some row
/// of `y`, if that is more than the best of so many could by chance, one time in twenty. So strict
/// a test seldom takes noise, and held-out rows may share in it without flattering the result.
inline std::vector<Index> select_stepwise(Matrix x, Matrix y, Index most) {
  const Index count = x.cols();
  const auto energy = [&](const Matrix& m, Index r) { return dot(&m(r, 0), &m(r, 0), count); };
  const auto remove = [&](const Vector& unit) {
    for (Matrix* m : {&x, &y}) {
      for (Index r = 0; r < m->rows(); ++r)
        m->row(r) -= dot(&(*m)(r, 0), unit.data(), count) * unit.transpose();
    }
  };
  remove(Vector::Constant(count, 1 / std::sqrt(static_cast<double>(count))));
  const double chance = 2 * std::log(20 * static_cast<double>(x.rows() * y.rows()));
  const double spent = 1e-12 * static_cast<double>(count);
  std::vector<Index> chosen;
  while (std::ssize(chosen) < most) {
    // The squared correlations, and from the best of them its likelihood ratio
    Matrix shares = product(panel(x), panel(y).transposed()).cwiseAbs2();
    for (Index r = 0; r < x.rows(); ++r) shares.row(r) /= energy(x, r) + spent;
    for (Index m = 0; m < y.rows(); ++m) shares.col(m) /= energy(y, m) + spent;
    Index best = 0;
    Index target = 0;
    const double share = std::min(shares.maxCoeff(&best, &target), 1 - 1e-12);
    if (-static_cast<double>(count - std::ssize(chosen) - 2) * std::log(1 - share) < chance) break;
    chosen.push_back(best);
    remove(x.row(best).transpose() / std::sqrt(energy(x, best)));
  }
  return chosen;
}

/// For a table with many features to its rows, those that matter to the view's targets, straight
/// or squared. Otherwise, or if none does, nothing.
inline std::vector<Feature> select_features(const FitData& data, const Committee& view) {
  const Index features = std::ssize(view.features);
  if (features <= FitTuning::wide_features ||
      features * FitTuning::wide_rows_per_feature <= data.rows())
    return {};
  const Rows rows = data.encoded(data.sample(), view);
  const Buffer<double> fields = read_all<double>(*rows);
  const Matrix straight = to_matrix(fields.view().slice(rows->outputs() + 1, features));
  Matrix x(2 * features, rows->rows());
  x << straight, straight.cwiseAbs2();
  const Matrix y = to_matrix(fields.view().slice(0, rows->outputs())).unaryExpr([](double t) {
    return t == MaskedSquaredError::absent ? 0 : t;
  });
  std::vector<bool> wanted(features);
  for (const Index row : select_stepwise(std::move(x), y, std::min<Index>(rows->rows() / 4, 64)))
    wanted[row % features] = true;
  std::vector<Feature> chosen;
  for (Index f = 0; f < features; ++f) {
    if (wanted[f]) chosen.push_back(view.features[f]);
  }
  return chosen;
}

}  // namespace accrete::detail
