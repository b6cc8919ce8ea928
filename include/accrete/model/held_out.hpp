#pragma once

// Predictions for rows that the networks did not train on: what every claim rests on.

#include <cmath>
#include <vector>

#include "accrete/model/committee_pass.hpp"

namespace accrete::detail {

/// One output of one row.
struct HeldOutCase {
  Uncertainty uncertainty;
  /// In the user's units. For classes, 1 for the true class and 0 for the others.
  double actual = 0;
  /// The actual value less the networks' mean, in their units.
  double residual = 0;
  /// 0 if the cell is missing.
  double weight = 0;
};

using Cases = std::vector<HeldOutCase>;

/// The weighted mean of a function of the case, over the cells that are not missing.
template <class Function>
double weighted_mean(const Cases& cases, const Function& f) {
  double sum = 0;
  double total = 0;
  for (const HeldOutCase& each : cases) {
    if (each.weight == 0) continue;
    sum += each.weight * f(each);
    total += each.weight;
  }
  return ratio(sum, total);
}

/// The root of the weighted mean square, of numbers of any size.
template <class Function>
double weighted_rms(const Cases& cases, const Function& f) {
  const double size = weighted_mean(cases, [&](const HeldOutCase& c) { return std::abs(f(c)); });
  return size * std::sqrt(weighted_mean(
                    cases, [&](const HeldOutCase& c) { return std::pow(ratio(f(c), size), 2); }));
}

/// Of the residuals, in the networks' units.
inline double mean_square(const Cases& cases) {
  return weighted_mean(cases, [](const HeldOutCase& c) { return c.residual * c.residual; });
}

/// In the user's units.
inline double rmse(const Output& output, const Cases& cases) {
  return weighted_rms(
      cases, [&](const HeldOutCase& c) { return c.actual - output.value(c.uncertainty.value); });
}

/// Shows `visit` what a committee makes of each of its outputs in each raw row of this process.
/// A row without any input, or with an unknown class, has weight 0.
inline void for_each_case(const Committee& committee, const Encoding& encoding,
                          const RowSource& raw,
                          FunctionRef<void(Index row, Index output, const HeldOutCase&)> visit) {
  const RoundedCommittee<double> rounded(committee);
  CommitteePass<double> pass(rounded, encoding, std::min(block_rows, raw.rows()));
  std::vector<ScalarMap> inverses;
  for (const Output& output : committee.outputs) inverses.push_back(output.map.inverse());
  for_each_block(raw, [&](Index first, Panel<double> block) {
    const Panel<double> x = block.slice(raw.outputs() + 1, raw.inputs());
    pass.assess(x);
    for (Index p = 0; p < block.cols; ++p) {
      Index absent = 0;
      while (absent < x.rows && is_nan(x(absent, p))) ++absent;
      const Index label = encoding.classifies() ? encoding.class_of(block(0, p)) : 0;
      const double weight = absent < x.rows && label >= 0 ? block(raw.outputs(), p) : 0;
      for (Index m = 0; m < committee.width(); ++m) {
        HeldOutCase found{pass.uncertainty(m, p), m == label ? 1.0 : 0.0, 0, weight};
        if (!encoding.classifies()) {
          found.actual = block(committee.outputs[m].target, p);
          if (!is_finite(found.actual)) found.weight = 0;
          if (found.weight > 0)
            found.residual = inverses[m](found.actual) - found.uncertainty.value;
        }
        visit(first + p, m, found);
      }
    }
  });
}

/// For each output of a committee, a case for each row.
struct HeldOut {
  std::vector<Cases> outputs = {};

  Index rows() const { return outputs.empty() ? 0 : std::ssize(outputs[0]); }

  void add(const Committee& committee, const Encoding& encoding, const RowSource& raw) {
    outputs.resize(committee.width());
    for (Cases& cases : outputs) cases.reserve(cases.size() + raw.rows());
    for_each_case(committee, encoding, raw,
                  [&](Index, Index m, const HeldOutCase& found) { outputs[m].push_back(found); });
  }

  // The rest is for classes.

  double weight(Index p) const { return outputs[0][p].weight; }
  double score(Index m, Index p) const { return outputs[m][p].uncertainty.value; }

  Index true_class(Index p) const {
    Index m = 0;
    while (m + 1 < std::ssize(outputs) && outputs[m][p].actual == 0) ++m;
    return m;
  }

  Index chosen_class(Index p) const {
    Index best = 0;
    for (Index m = 1; m < std::ssize(outputs); ++m) best = score(m, p) > score(best, p) ? m : best;
    return best;
  }

  double log_loss(Index p, double temperature) const {
    const double top = score(chosen_class(p), p);
    double sum = 0;
    for (Index m = 0; m < std::ssize(outputs); ++m)
      sum += std::exp((score(m, p) - top) / temperature);
    return std::log(sum) - (score(true_class(p), p) - top) / temperature;
  }

  /// The weighted mean of a function of the row.
  double mean(FunctionRef<double(Index)> f) const {
    return weighted_mean(outputs[0],
                         [&](const HeldOutCase& c) { return f(&c - outputs[0].data()); });
  }

  double error_rate() const {
    return mean([&](Index p) { return chosen_class(p) != true_class(p); });
  }
};

}  // namespace accrete::detail
