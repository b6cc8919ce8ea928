#pragma once

// What held-out rows cannot tell: the error between the levels of an input. Every row of a
// factorial design has neighbours on the same levels, so holding it out tests only those.

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/fit/prepare/collinearity.hpp"
#include "accrete/fit/prepare/fit_data.hpp"
#include "accrete/model/committee_pass.hpp"

namespace accrete::detail {

/// One entry of a committee's `Gaps`.
struct Gap {
  Feature ramp = {};
  Index target = 0;
  /// At the middle of the ramp, in the networks' units.
  double variance = 0;
  /// Of new rows, those that are expected on the ramp. With 0 it widens intervals only.
  double share = 0;

  /// What it adds to the mean squared error. The mean of (4·r·(1 − r))² is 8/15.
  double mean_square() const { return variance * share * 8 / 15; }
};

/// How far the value midway between levels j and j + 1 may be off, judging by the values at the
/// levels t. That is its distance from the polynomial through the nearest four, or through all but
/// one: as in any series, the last term that is known stands for the first that is not. Two levels
/// show no curvature at all, so a quarter of their difference is taken.
inline double interpolation_doubt(const std::vector<double>& t, const double* at_levels, Index j,
                                  double t_middle, double at_middle) {
  const Index levels = std::ssize(t);
  if (levels == 2) return (at_levels[1] - at_levels[0]) / 4;
  const Index count = std::min<Index>(levels - 1, 4);
  const Index first = std::clamp<Index>(j - (count - 1) / 2, 0, levels - count);
  double polynomial = 0;
  for (Index a = first; a < first + count; ++a) {
    double term = at_levels[a];
    for (Index b = first; b < first + count; ++b) {
      if (b != a) term *= ratio(t_middle - t[b], t[a] - t[b]);
    }
    polynomial += term;
  }
  return at_middle - polynomial;
}

/// For each output and each pair of adjacent levels, the mean square of that doubt as one input
/// moves through some rows of `raw`. `scale` is the map through which the networks see it.
inline Matrix doubt_between_levels(const Committee& committee, const Encoding& encoding,
                                   Panel<const double> raw, const Feature& scale,
                                   const std::vector<double>& levels) {
  const Index count = std::ssize(levels);
  std::vector<double> x = levels;
  for (Index j = 0; j + 1 < count; ++j) x.push_back(std::midpoint(levels[j], levels[j + 1]));
  std::vector<double> t(count);
  std::transform(levels.begin(), levels.end(), t.begin(), scale.map);
  const RoundedCommittee<double> rounded(committee);
  CommitteePass<double> pass(rounded, encoding, std::ssize(x));
  Buffer<double> line(raw.rows, std::ssize(x));
  Matrix squares = Matrix::Zero(committee.width(), count - 1);
  for (Index p = 0; p < raw.cols; ++p) {
    for (Index i = 0; i < raw.rows; ++i) fill(line.view().row(i), raw(i, p));
    std::copy(x.begin(), x.end(), line.view()[scale.input]);
    pass.predict(line.view());
    for (Index m = 0; m < squares.rows(); ++m) {
      const double* u = pass.mean()[m];
      for (Index j = 0; j < squares.cols(); ++j)
        squares(m, j) +=
            std::pow(interpolation_doubt(t, u, j, scale.map(x[count + j]), u[count + j]), 2);
    }
  }
  return squares / static_cast<double>(raw.cols);
}

/// Whole numbers, some of them next to each other: months, cylinders, flags.
inline bool are_counts(const std::vector<double>& levels) {
  return std::all_of(levels.begin(), levels.end(), [](double x) { return x == std::floor(x); }) &&
         std::adjacent_find(levels.begin(), levels.end(),
                            [](double a, double b) { return b - a == 1; }) != levels.end();
}

/// The gaps between the levels of a committee's inputs. In a design, where every number has levels,
/// all of them count. Elsewhere nobody asks between counts, and seldom between just two levels. Nor
/// can an input move by itself if the others set it.
inline std::vector<Gap> gaps_between_levels(const FitData& data, const Committee& committee) {
  const std::vector<InputFacts>& inputs = data.inputs();
  const bool design = std::all_of(inputs.begin(), inputs.end(), [](const InputFacts& input) {
    return !input.scales || !input.levels.empty();
  });
  const Committee numbers{number_features_of(committee, data), committee.outputs};
  const auto has_gaps = [&](const Feature& feature) {
    const std::vector<double>& levels = inputs[feature.input].levels;
    return levels.size() >= 2 && (design || !are_counts(levels));
  };
  constexpr std::size_t most_inputs = 64;  // more are no designed experiment
  if (numbers.features.size() > most_inputs ||
      std::none_of(numbers.features.begin(), numbers.features.end(), has_gaps))
    return {};

  const Vector inflation = variance_inflation(data.encoded(head(data.sample(), 2048), numbers),
                                              std::ssize(numbers.features));
  const Buffer<double> raw = raw_inputs(*head(data.sample(), 24));
  std::vector<Gap> gaps;
  for (Index f = 0; f < inflation.size(); ++f) {
    const Feature& feature = numbers.features[f];
    if (!has_gaps(feature)) continue;
    const std::vector<double>& levels = inputs[feature.input].levels;
    const bool expected = inflation[f] < FitTuning::free_inflation && (design || levels.size() > 2);
    const Matrix squares =
        doubt_between_levels(committee, data.encoding(), raw.view(), feature, levels);
    for (Index j = 0; j < squares.cols(); ++j) {
      const double share = expected ? (levels[j + 1] - levels[j]) / (levels.back() - levels[0]) : 0;
      for (Index m = 0; m < squares.rows(); ++m) {
        gaps.push_back({Feature::ramp(feature.input, levels[j], levels[j + 1]),
                        committee.outputs[m].target, squares(m, j), share});
      }
    }
  }
  return gaps;
}

/// Adds those of the gaps that are for its targets, and large enough to widen their intervals by
/// 5%.
inline void add_gaps(Committee& committee, const std::vector<Gap>& gaps) {
  auto& [ramps, variances] = committee.gaps;
  variances.conservativeResize(committee.width(), std::ssize(ramps));
  for (const Gap& gap : gaps) {
    const auto output = std::find_if(committee.outputs.begin(), committee.outputs.end(),
                                     [&](const Output& o) { return o.target == gap.target; });
    if (output == committee.outputs.end()) continue;
    const std::vector<double>& noise = output->interval.noise;
    if (!improves(-gap.variance, -0.1 * *std::min_element(noise.begin(), noise.end()))) continue;
    const Index place = std::find(ramps.begin(), ramps.end(), gap.ramp) - ramps.begin();
    if (place == std::ssize(ramps)) {
      ramps.push_back(gap.ramp);
      variances.conservativeResizeLike(Matrix::Zero(committee.width(), place + 1));
    }
    variances(output - committee.outputs.begin(), place) +=
        gaussian_shortfall(output->interval) * gap.variance;
  }
}

}  // namespace accrete::detail
