#pragma once

// Piecewise-linear features (Gorishniy, Rubachev and Babenko 2022). Networks learn smooth functions
// first, and a rough one takes them long. With a ramp for each stretch of an input it is a sum.

#include <vector>

#include "accrete/fit/prepare/fit_data.hpp"

namespace accrete::detail {

/// Centred ramps between the quantiles of one input, or nothing if it has too few values to bend.
inline std::vector<Feature> quantile_ramps(Index input, const std::vector<double>& sorted,
                                           Index bins) {
  std::vector<double> knots;
  for (Index k = 0; k <= bins && !sorted.empty(); ++k)
    knots.push_back(quantile(sorted, static_cast<double>(k) / static_cast<double>(bins)));
  knots = sorted_distinct(knots);
  std::vector<Feature> ramps;
  for (std::size_t k = 1; k < knots.size() && knots.size() > 2; ++k) {
    Feature& ramp = ramps.emplace_back(Feature::ramp(input, knots[k - 1], knots[k]));
    ramp.map.offset = Spread::of(sorted, ramp.map).mean;
  }
  return ramps;
}

/// The view with ramps along each of its numbers.
inline Committee with_bins(Committee view, const FitData& data, Index bins) {
  const Buffer<double> raw = raw_inputs(*data.sample());
  for (const Feature& number : number_features_of(view, data)) {
    if (data.encoding().inputs[number.input].period > 0) continue;  // ramps would part its ends
    const std::vector<Feature> ramps =
        quantile_ramps(number.input, sorted_values(raw.view().row(number.input)), bins);
    view.features.insert(view.features.end(), ramps.begin(), ramps.end());
  }
  return view;
}

/// The features without those ramps. A peak's stay.
inline std::vector<Feature> without_bins(std::vector<Feature> features) {
  std::erase_if(features, [](const Feature& f) {
    return f.map.centre == f.map.low && f.map.offset != 0 && f.map.is_straight();
  });
  return features;
}

}  // namespace accrete::detail
