#pragma once

// What a design leaves open. One factor at a time shows no interaction, a fraction confounds them,
// and a centre point shows that some factor curves but not which. Held-out rows share the blind
// spot, so it is found from the settings alone: as the variance that a quadratic still has, once it
// is known at all of them.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/ridge.hpp"
#include "accrete/fit/gaps.hpp"
#include "accrete/fit/teaching/made_up_rows.hpp"
#include "accrete/fit/teaching/teach.hpp"
#include "accrete/fit/teaching/teacher.hpp"

namespace accrete::detail {

/// The terms of a quadratic in K factors, a row each: the K factors, their K squares, and their
/// products in pairs. Where the factors are even from −1 to 1, each term has variance 1.
inline Matrix quadratic_terms(const Matrix& factors) {
  const Index count = factors.rows();
  const Matrix u = std::sqrt(3.0) * factors;
  Matrix terms(count * (count + 3) / 2, u.cols());
  terms.topRows(count) = u;
  terms.middleRows(count, count) = (u.array().square() - 1) / std::sqrt(0.8);
  for (Index i = 0, row = 2 * count; i < count; ++i) {
    for (Index j = 0; j < i; ++j) terms.row(row++) = u.row(i).cwiseProduct(u.row(j));
  }
  return terms;
}

/// How large each term may be, given the `sizes` that the rows suggest. Any square may hold all the
/// curvature that was seen. Interactions are about a sixth of the effects of their two factors
/// (after Li, Sudarsanam and Frey 2006). The factors themselves are free.
inline Vector term_priors(const Vector& sizes, Index count) {
  const Vector squares = sizes.segment(count, count);
  const Vector effects = sizes.head(count).cwiseAbs2() + squares.cwiseAbs2();
  Vector priors = Vector::Ones(sizes.size());
  priors.segment(count, count).setConstant(std::sqrt(dot(squares, squares)));
  for (Index i = 0, row = 2 * count; i < count; ++i) {
    for (Index j = 0; j < i; ++j, ++row)
      priors[row] = std::max(sizes[row], std::sqrt(effects[i] + effects[j]) / 6);
  }
  return priors;
}

/// The variance of 1 + Σ w·term at the `asked` points, for standard Gaussian w, once it has been
/// seen with this noise variance at the `seen` ones: aᵀ·(I + S·Sᵀ/noise)⁻¹·a.
inline Vector posterior_variances(const Matrix& seen, double noise, const Matrix& asked) {
  const auto with_one = [](const Matrix& terms) {
    Matrix all = Matrix::Ones(terms.rows() + 1, terms.cols());
    all.topRows(terms.rows()) = terms;
    return to_buffer(panel(std::as_const(all)));
  };
  const Buffer<double> s = with_one(seen);
  Buffer<double> a = with_one(asked);
  Cholesky(panel(product(s.view(), s.view().transposed())), 0, noise).forward(a.view());
  Buffer<double> energies(1, a.cols());
  column_energies(a.view(), energies.view());
  return noise * to_matrix(energies.view()).transpose();
}

class OpenEffects {
 public:
  /// `noise` is the committee's held-out mean square, in the networks' units.
  OpenEffects(const FitData& data, Committee& committee, double noise)
      : data_(&data),
        committee_(&committee),
        factors_(number_features_of(committee, data)),
        noise_(noise) {}

  /// Widens the committee's intervals where they are open. Returns what that adds to the mean
  /// square of each output, over the design's box.
  double allow_for() && {
    if (!is_design()) return 0;
    const Buffer<double> real = raw_inputs(*data_->sample());
    find_priors(real.view());
    Random random(data_->options().seed);
    const Buffer<double> raw = made_up_rows(data_->encoding(), committee_->features, real.view(),
                                            real.cols() + lesson_rows, random);
    Vector open = posterior_variances(terms_at(real.view()), resolution, terms_at(raw.view()));
    if (!improves(2 * open_when_held_out() + 10 * resolution, mean_of(open))) return 0;
    // A quadratic that agrees with the model at the runs is as good a guess between them.
    const Vector discord = squares_from_quadratic(raw.view());
    if (mean_of(discord.head(real.cols())) < noise_) open += discord;
    const double mean = mean_of(open.tail(lesson_rows));
    if (mean < 0.1 * noise_) return 0;
    teach_doubt(raw.view(), open);
    return mean;
  }

 private:
  /// Each number returns to a few levels, or to a baseline, and none follows from the others.
  bool is_design() const {
    const Index count = std::ssize(factors_);
    if (count < 2 || count > most_factors || data_->rows() > most_runs) return false;
    const Buffer<double> raw = raw_inputs(*data_->sample());
    const auto was_set = [&](const Feature& factor) {
      const InputFacts& input = data_->inputs()[factor.input];
      const double* x = raw.view()[factor.input];
      return !input.levels.empty() ||
             3 * std::count(x, x + raw.cols(), input.column.typical) >= raw.cols();
    };
    return std::all_of(factors_.begin(), factors_.end(), was_set) &&
           variance_inflation(data_->encoded(data_->sample(), {factors_, committee_->outputs}),
                              count)
                   .maxCoeff() < FitTuning::free_inflation;
  }

  Matrix plain_terms_at(Panel<const double> raw) const {
    Matrix u = to_matrix(encoded(factors_, data_->encoding(), raw).view());
    for (Index f = 0; f < u.rows(); ++f) {
      u.row(f) = (2 * u.row(f).array() - lows_[f] - highs_[f]) / (highs_[f] - lows_[f]);
    }
    return quadratic_terms(u);
  }
  Matrix terms_at(Panel<const double> raw) const {
    return plain_terms_at(raw).array().colwise() * priors_.array();
  }

  /// From the flattest quadratic through the committee's values at the runs.
  void find_priors(Panel<const double> real) {
    const Matrix settings = to_matrix(encoded(factors_, data_->encoding(), real).view());
    lows_ = settings.rowwise().minCoeff();
    highs_ = settings.rowwise().maxCoeff();
    Matrix terms = plain_terms_at(real);
    const Index second_order = terms.rows() - settings.rows();
    terms.bottomRows(second_order) *= hierarchy;
    const Matrix values = assessed(*committee_, data_->encoding(), real).values;
    quadratic_ = Ridge(panel(terms), panel(values), std::vector<double>(real.cols, 1), 1)
                     .weights(std::vector<double>(values.rows(), 1e-6));
    quadratic_.middleCols(settings.rows(), second_order) *= hierarchy;
    const Vector sizes =
        means_of_columns(quadratic_.leftCols(terms.rows()).cwiseAbs2()).cwiseSqrt();
    priors_ = term_priors(sizes, std::ssize(factors_));
    // Between two levels, the gaps already allow for curvature.
    for (Index f = 0; f < std::ssize(factors_); ++f) {
      if (data_->inputs()[factors_[f].input].levels.size() == 2)
        priors_[std::ssize(factors_) + f] = 0;
    }
  }

  /// The mean over the outputs, for each row.
  Vector squares_from_quadratic(Panel<const double> raw) const {
    const Matrix terms = plain_terms_at(raw);
    Matrix steps = product(panel(quadratic_).columns(0, terms.rows()), panel(terms)) -
                   assessed(*committee_, data_->encoding(), raw).values;
    steps.colwise() += quadratic_.col(terms.rows());
    return means_of_columns(steps.cwiseAbs2());
  }

  /// As much is in the held-out errors already.
  double open_when_held_out() const {
    std::vector<double> all;
    for (Index fold = 0; fold < data_->folds().count(); ++fold) {
      const Vector part =
          posterior_variances(terms_at(raw_inputs(*data_->sample(fold)).view()), resolution,
                              terms_at(raw_inputs(*data_->held_out(fold)).view()));
      all.insert(all.end(), part.begin(), part.end());
    }
    return RobustSpread::of(all).centre;
  }

  /// The taught variance counts as spread, so it joins any that the committee has, in those units.
  void teach_doubt(Panel<const double> raw, const Vector& open) {
    Matrix variances = assessed(*committee_, data_->encoding(), raw).spreads;
    if (!committee_->log_variance) variances.setZero();
    for (Index m = 0; m < variances.rows(); ++m) {
      const IntervalRule& rule = committee_->outputs[m].interval;
      variances.row(m) += gaussian_shortfall(rule) / rule.spread_weight * open.transpose();
    }
    const Buffer<double> features = encoded(committee_->features, data_->encoding(), raw);
    committee_->log_variance =
        teach_variances(features.view(), Variances::of(variances),
                        std::max(noise_, 1e-2 * mean_of(open)), Syllabus::of(data_->options()));
  }

  /// Beyond these a table is no designed experiment.
  static constexpr Index most_factors = 16;
  static constexpr Index most_runs = 2048;
  static constexpr Index lesson_rows = 3000;
  /// Where a second-order term is confounded with a factor, the factor gets nearly all the credit.
  static constexpr double hierarchy = 0.1;
  /// The noise variance with which the quadratic is seen. Real noise is in the held-out errors.
  static constexpr double resolution = 1e-6;

  const FitData* data_;
  Committee* committee_;
  std::vector<Feature> factors_;
  double noise_;
  Matrix quadratic_;     ///< for each output a row: a weight for each term, then a constant
  Vector lows_, highs_;  ///< of the factors
  Vector priors_;
};

}  // namespace accrete::detail
