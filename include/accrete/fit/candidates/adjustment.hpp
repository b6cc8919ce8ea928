#pragma once

// The linear corrections of an earlier committee: for another unit of a sensor, or for a finer
// simulation of the same thing.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/rehearsal.hpp"
#include "accrete/fit/candidates/ridge.hpp"
#include "accrete/model/held_out.hpp"

namespace accrete::detail {

/// y ≈ gain·x + offset
struct Line {
  double gain = 1;
  double offset = 0;

  /// By least squares, as far as the rows show a gain other than 1. It is never negative, which
  /// would turn the model's intervals over.
  template <class X, class Y>
  static Line through(const Cases& cases, const X& x, const Y& y) {
    const double x_mean = weighted_mean(cases, x);
    const double y_mean = weighted_mean(cases, y);
    const auto moment = [&](auto f) {
      return weighted_mean(cases,
                           [&](const HeldOutCase& c) { return f(x(c) - x_mean, y(c) - y_mean); });
    };
    const double variance = moment([](double a, double) { return a * a; });
    const double slope = ratio(moment([](double a, double b) { return a * b; }), variance);
    const double noise = moment([&](double a, double b) { return std::pow(b - slope * a, 2); });
    // A prior deviation of 1 about 1 keeps rows that all lie together from tilting the line.
    const double doubt =
        noise / std::max<double>(static_cast<double>(collect(cases, x).size()) - 2, 1);
    const double gain = 1 + (slope - 1) * ratio(variance, variance + doubt);
    return improves(0, gain) && is_finite(gain) ? Line{gain, y_mean - gain * x_mean}
                                                : Line{1, y_mean - x_mean};
  }
};

/// Adds the variance of a line that was fitted to these cases, s²/n + (u − ū)²/(1 + Σ(u − ū)²/s²).
/// It matters where the rows cover little of the model's range.
inline void add_doubt_of_line(IntervalRule& rule, const Cases& cases) {
  const auto value = [](const HeldOutCase& c) { return c.uncertainty.value; };
  const double rows = effective_count(collect(cases, [](const auto& c) { return c.weight; }));
  const double centre = weighted_mean(cases, value);
  const double spread =
      weighted_mean(cases, [&](const auto& c) { return std::pow(value(c) - centre, 2); });
  const double noise = mean_square(cases);
  const double tilt = ratio(noise, noise + rows * spread);
  // A standardised target lies within 4 deviations, and a parabola needs few knots.
  constexpr double reach = 4;
  if (tilt * std::pow(reach + std::abs(centre), 2) < 0.1 * noise) return;
  IntervalRule wider = rule;
  wider.knots = {-reach, -reach / 2, 0, reach / 2, reach};
  wider.knots.insert(wider.knots.end(), rule.knots.begin(), rule.knots.end());
  if (std::abs(centre) < reach) wider.knots.push_back(centre);
  for (double& knot : wider.knots) knot = std::round(4 * knot) / 4;  // or they would pile up
  wider.knots = sorted_distinct(wider.knots);
  wider.noise.clear();
  for (const double u : wider.knots) {
    wider.noise.push_back(std::pow(rule.deviation({u}), 2) +
                          gaussian_shortfall(rule) *
                              (ratio(noise, rows) + tilt * std::pow(u - centre, 2)));
  }
  rule = std::move(wider);
}

/// Where a gain and an offset act. Under a logarithm the inner ones are an exponent and a gain.
/// `tilted` adds a plane in the features to those, as the trend of co-kriging does.
enum class Adjustment { none, outer, inner, tilted };

/// Whether new rows span so much of an input's old range that a correction can be carried over it.
inline bool spans_most_of(const InputColumn& old, const InputColumn& now) {
  constexpr double least_span = 0.7;
  const double span = std::min(old.high, now.high) - std::max(old.low, now.low);
  return span > least_span * (old.high - old.low) || now.is_whole_circle();
}

/// The features along which an output may tilt. A trend must stay as it is.
inline std::vector<Index> tiltable_features(const Committee& committee, Index output,
                                            const FitData& data) {
  const auto has_bypass = [](const Network& n) { return n.architecture.output().from_inputs > 0; };
  if (!std::all_of(committee.members.begin(), committee.members.end(), has_bypass)) return {};
  const TargetColumn& target = data.encoding().targets[committee.outputs[output].target];
  std::vector<Index> places = first_indices(std::ssize(committee.features));
  std::erase_if(places, [&](Index f) {
    const Feature& feature = committee.features[f];
    return feature.kind != Feature::Kind::number || target.trend(feature.input) != 0 ||
           !spans_most_of(data.options().start->encoding.inputs[feature.input],
                          data.inputs()[feature.input].column);
  });
  return places;
}

/// u ← u + a·u + w·features + b, with as much of a and w as the evidence allows. `features` has a
/// column for each case.
inline void tilt(Committee& committee, Index output, const Cases& cases, const Matrix& features,
                 const FitData& data) {
  const std::vector<Index> places = tiltable_features(committee, output, data);
  Matrix x(std::ssize(places) + 1, features.cols());
  x.topRows(std::ssize(places)) = features(places, Eigen::seqN(0, features.cols()));
  Matrix residuals(1, x.cols());
  std::vector<double> weights;
  for (Index p = 0; p < x.cols(); ++p) {
    x(x.rows() - 1, p) = cases[p].uncertainty.value;
    residuals(0, p) = cases[p].residual;
    weights.push_back(cases[p].weight);
  }
  const Ridge ridge(panel(x), panel(residuals), std::move(weights), data.independent_share());
  const Vector found = ridge.weights(ridge.likeliest_decays()).row(0);
  const double gain = 1 + found[std::ssize(places)];
  if (!all_finite(found) || gain <= 0) return;
  for (auto& [architecture, all] : committee.members) {
    const Layer& layer = architecture.output();
    Vector::Map(layer.of(all.data())[output], layer.fan_in()) *= gain;
    for (Index k = 0; k < std::ssize(places); ++k)
      layer.of(all.data())(output, places[k]) += found[k];
    layer.threshold(all.data(), output) += found[x.rows()];
  }
}

/// The committee with each output's line fitted to the rows that a fold trains on.
inline Committee adjusted(Committee committee, Adjustment where, const FitData& data, Index fold) {
  if (where == Adjustment::none) return committee;
  const Rows rows = rows_in_earlier_ranges(data.sample(fold), data.options().start->encoding);
  if (rows->rows() == 0) return committee;
  HeldOut seen;
  seen.add(committee, data.encoding(), *rows);
  for (std::size_t m = 0; m < committee.outputs.size(); ++m) {
    if (where == Adjustment::tilted) {
      const Buffer<double> features =
          encoded(committee.features, data.encoding(), raw_inputs(*rows).view());
      tilt(committee, static_cast<Index>(m), seen.outputs[m], to_matrix(features.view()), data);
      continue;
    }
    ScalarMap& map = committee.outputs[m].map;
    if (where == Adjustment::outer) {
      const auto [gain, offset] = Line::through(
          seen.outputs[m],
          [&](const auto& c) { return committee.outputs[m].value(c.uncertainty.value); },
          [](const auto& c) { return c.actual; });
      map.scale *= gain;
      map.offset -= offset / map.scale;
      continue;
    }
    const auto [gain, offset] = Line::through(
        seen.outputs[m], [](const auto& c) { return c.uncertainty.value; },
        [](const auto& c) { return c.uncertainty.value + c.residual; });
    for (double* u : {&map.low, &map.high, &map.centre}) {
      if (std::abs(*u) < huge) *u = (*u - offset) / gain;
    }
    map.gain *= gain;
  }
  return committee;
}

}  // namespace accrete::detail
