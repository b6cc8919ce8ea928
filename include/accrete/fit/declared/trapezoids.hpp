#pragma once

// Holds slopes against values without any model: between neighbouring runs a value changes by the
// mean of their slopes times the step, exactly so for a quadratic.

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "accrete/fit/candidates/stepwise.hpp"
#include "accrete/fit/teaching/made_up_rows.hpp"
#include "accrete/kernel/cholesky.hpp"

namespace accrete::detail {

/// One target on one scale, with a column for each pair of neighbours.
class Trapezoids {
 public:
  Trapezoids(const FitData& data, const Committee& view) {
    const Rows rows = data.encoded(head(data.sample(), 1024), view, 1);
    const Buffer<double> all = read_all<double>(*rows);
    const Matrix fields = to_matrix(all.view());
    const Panel<const double> features = all.view().slice(2, rows->inputs());
    std::vector<Index> from;
    std::vector<Index> to;
    const auto nearest = nearest_runs(features);
    for (Index a = 0; a < fields.cols(); ++a) {
      for (Index k = 0; k < std::min(neighbours, std::ssize(nearest[a])); ++k) {
        if (nearest[a][k] == a || fields(1, a) == 0 || fields(1, nearest[a][k]) == 0) continue;
        from.push_back(a);
        to.push_back(nearest[a][k]);
      }
    }
    runs_ = static_cast<double>(from.size()) / neighbours;
    const Matrix steps = columns_of(fields, to) - columns_of(fields, from);
    changes_ = steps.row(0);
    steps_ = steps.middleRows(2, features.rows);
    parts_.setZero(std::ssize(rows->slopes()), steps.cols());
    disputes_ = parts_;
    Index k = 0;
    for_each_slope(
        rows->slopes(), slope_part(*rows, all.view()),
        [&](const Slope& slope, Panel<const double> own) {
          const Matrix gradients = gradients_of(own);
          const auto part_at = [&](const std::vector<Index>& runs) -> Vector {
            return static_cast<double>(gradients.rows()) *
                   means_of_columns(
                       columns_of(gradients, runs)
                           .cwiseProduct(steps_(slope.inputs, Eigen::seqN(0, steps.cols()))));
          };
          parts_.row(k) = (part_at(from) + part_at(to)) / 2;
          disputes_.row(k++) = (part_at(from) - part_at(to)) / 2;
          for (const Index f : slope.inputs) steps_.row(f).setZero();
          inputs.push_back(view.features[slope.inputs[0]].input);
        });
  }

  /// What is left of the changes when factors may mend the slopes, and for each slope the factor
  /// that it needs, if that is clearly not 1.
  struct Verdicts {
    double unexplained = huge;
    std::vector<std::optional<double>> factors = {};
  };

  /// Regresses what the slopes leave unexplained on each one's part, on all of them together, and
  /// on the steps, which stand for the inputs that have no slopes.
  Verdicts judge() const {
    const Index count = parts_.rows();
    Verdicts verdicts{.factors = std::vector<std::optional<double>>(count)};
    if (count == 0 || runs_ < least_runs) return verdicts;
    Matrix terms(count + 1 + steps_.rows(), parts_.cols());
    terms << parts_, sum_of(parts_).transpose(), steps_;
    const Vector rest = changes_ - terms.row(count).transpose();
    const std::vector<Index> chosen =
        select_stepwise(terms.array().colwise() / sizes_of(terms).array(),
                        rest.transpose() / (size_of(rest) + 1e-300), static_cast<Index>(runs_ / 2));
    const Matrix x = terms(chosen, Eigen::seqN(0, terms.cols()));
    const Cholesky factor(panel(product(panel(x), panel(x).transposed())), dependence_tolerance);
    Vector shifts = product(panel(x), panel(rest.data(), rest.size(), 1));
    factor.solve(shifts.data());
    const double left =
        size_of(rest - product(panel(shifts.data(), 1, shifts.size()), panel(x)).transpose()) *
        std::sqrt(runs_ / (runs_ - static_cast<double>(chosen.size())));
    verdicts.unexplained = ratio(left, size_of(changes_));

    // A term is clear if what it alone mends is well above what nothing does.
    Vector shift = zeros(terms.rows());
    const Vector variances = factor.inverse_diagonal() * static_cast<double>(terms.cols());
    for (Index k = 0; k < shifts.size(); ++k) {
      const double mended = ratio(std::abs(shifts[k]), std::sqrt(variances[k]));
      if (mended > left * std::max(1.0, evidence / std::sqrt(runs_))) shift[chosen[k]] = shifts[k];
    }
    for (Index k = 0; k < count; ++k) {
      const double needed = 1 + shift[k] + shift[count];
      if (!is_within_tolerance(k, needed, verdicts.unexplained)) verdicts.factors[k] = needed;
    }
    return verdicts;
  }

  /// For each slope, the input that it is by.
  std::vector<Index> inputs;

 private:
  static constexpr Index neighbours = 4;
  static constexpr double least_runs = 4;
  /// In standard errors. So many keep chance from refuting one of a hundred sound slopes.
  static constexpr double evidence = 6;

  static double size_of(const Vector& values) { return std::sqrt(mean_of(values.cwiseAbs2())); }
  static Vector sizes_of(const Matrix& rows) {
    return means_of_columns(rows.cwiseAbs2().transpose()).cwiseSqrt().array() + 1e-300;
  }
  static Vector sum_of(const Matrix& rows) {
    return static_cast<double>(rows.rows()) * means_of_columns(rows);
  }

  /// A slope times its direction, with a column for each run. A missing one gets the mean.
  static Matrix gradients_of(Panel<const double> fields) {
    const Matrix rates = to_matrix(fields.slice(1, fields.rows - 1));
    Matrix gradients = rates * Vector::Map(fields[0], fields.cols).asDiagonal();
    const Vector known = sum_of(rates.cwiseAbs2());  // a known direction has length 1
    const Vector usual = means_of_columns(gradients.transpose()) * ratio(1, mean_of(known));
    for (Index p = 0; p < fields.cols; ++p) {
      if (known[p] == 0) gradients.col(p) = usual;
    }
    return gradients;
  }

  /// The rule itself errs by a factor, the more so the more a pair's two slopes disagree. Where it
  /// leaves over half unexplained, the function may turn between the runs. Its true slopes then
  /// promise far more than happens, so only a clear reversal or a gross factor counts.
  bool is_within_tolerance(Index k, double factor, double unexplained) const {
    constexpr double gross = 100;
    if (unexplained > 0.5 && factor > -0.25 && factor < 1 && std::abs(factor) > 1 / gross)
      return true;
    const double dispute = ratio(size_of(disputes_.row(k)), size_of(parts_.row(k)));
    return factor > 0 && std::abs(std::log(factor)) < 0.25 + 1.5 * std::min(dispute * dispute, 1.0);
  }

  double runs_ = 0;
  Vector changes_;   ///< of the target
  Matrix steps_;     ///< of each feature that has no slope
  Matrix parts_;     ///< of the change, for each slope: the mean of what the two runs say
  Matrix disputes_;  ///< half the difference of those two
};

}  // namespace accrete::detail
