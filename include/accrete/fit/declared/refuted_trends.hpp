#pragma once

// Finds declared trends that the data contradict: a small network that is free of them predicts
// held-out rows clearly better, and goes against one by enough to explain that.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "accrete/core/readable.hpp"
#include "accrete/fit/candidates/pilot.hpp"
#include "accrete/fit/teaching/teacher.hpp"

namespace accrete::detail {

/// The mean square of the furthest that a committee's one output goes against a trend, as the input
/// crosses its data from each of some raw rows.
inline double square_of_setbacks(const Committee& committee, const Encoding& encoding,
                                 Panel<const double> raw, Index input, int trend) {
  std::vector<double> stops = sorted_values(raw.row(input));
  Buffer<double> line(raw.rows, std::ssize(stops));
  Vector setbacks = zeros(raw.cols);
  for (Index p = 0; p < raw.cols; ++p) {
    for (Index i = 0; i < raw.rows; ++i) fill(line.view().row(i), raw(i, p));
    std::copy(stops.begin(), stops.end(), line.view()[input]);
    const Vector values = trend * assessed(committee, encoding, line.view()).values.row(0);
    double top = -huge;
    for (const double value : values) {
      top = std::max(top, value);
      setbacks[p] = std::max(setbacks[p], top - value);
    }
  }
  return mean_of(setbacks.cwiseAbs2());
}

/// Adds a warning for each, of the target that is output m of the candidate which won it.
inline void refute_trends(Candidate& holder, Index m, Supervisor& supervisor,
                          std::vector<std::string>& warnings) {
  const FitData& data = holder.data();
  const TargetColumn& target = data.encoding().targets[holder.target(m)];
  if (!target.has_trends()) return;
  const Pilots::Pilot free =
      Pilots(data, supervisor)
          .free_pilot({data.features(InputScale::tamed), {holder.view().outputs[m]}});
  const Burden burden{FitTuning::strong_evidence, FitTuning::view_margin};
  if (!free || !prefers(free->scores(0), holder.scores(m), burden, data.independent_share()))
    return;
  const double excess = mean_square(holder.held_out().outputs[m]) - free->loss();
  const Buffer<double> raw = raw_inputs(*head(data.sample(), 64));
  for (Index i = 0; i < raw.rows(); ++i) {
    const int trend = target.trend(i);
    if (trend == 0 || square_of_setbacks(free->finished(), data.encoding(), raw.view(), i, trend) <=
                          std::max(excess, free->loss()))
      continue;
    warnings.push_back(
        concat("The data contradict that ", target.name, trend > 0 ? " rises" : " falls", " with ",
               data.encoding().inputs[i].name,
               ". The model keeps that trend; without it, the RMSE would be about ",
               rounded(rmse(free->smeared(0), free->held_out().outputs[0]), 2), '.'));
  }
}

}  // namespace accrete::detail
