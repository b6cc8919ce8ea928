#pragma once

// Finds declared trends that the data contradict: a small network that is free of them predicts
// held-out rows clearly better, and goes against one by enough to explain that.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "accrete/fit/candidates/pilot.hpp"
#include "accrete/fit/choices.hpp"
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

/// A sentence for each.
inline std::vector<std::string> refute_trends(const FitData& data, const Choices& choices,
                                              Supervisor& supervisor) {
  std::vector<std::string> warnings;
  for (const Index m : data.all_targets()) {
    const TargetColumn& target = data.encoding().targets[m];
    if (!target.has_trends()) continue;
    const Choice& holder = choices.by_target()[m];
    const Output& output = holder.candidate->view().outputs[holder.output];
    const Pilots::Pilot free =
        Pilots(data, supervisor).free_pilot({data.features(InputScale::tamed), {output}});
    if (!free ||
        !prefers(free->scores(0), holder.candidate->scores(holder.output),
                 {FitTuning::strong_evidence, FitTuning::view_margin}, data.independent_share()))
      continue;
    // A setback costs a network that keeps the trend about a twelfth of its square.
    const double excess = mean_square(holder.cases()) - free->loss();
    const Buffer<double> raw = raw_inputs(*head(data.sample(), 64));
    for (Index i = 0; i < raw.rows(); ++i) {
      if (target.trend(i) == 0) continue;
      const double square =
          square_of_setbacks(free->finished(), data.encoding(), raw.view(), i, target.trend(i));
      if (square <= std::max(excess, free->loss())) continue;
      const bool rises = target.trend(i) > 0;
      warnings.push_back(
          concat("The data contradict that ", target.name, rises ? " rises" : " falls", " with ",
                 data.encoding().inputs[i].name,
                 ". The model keeps that trend, and without it its RMSE would be about ",
                 rounded(Choices::error_of(*free, 0), 2), '.'));
    }
  }
  return warnings;
}

}  // namespace accrete::detail
