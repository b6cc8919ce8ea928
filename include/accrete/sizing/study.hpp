#pragma once

// Statistics of error against size, over many starts.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "accrete/sizing/family.hpp"

namespace accrete {

/// The mean of the two middle values where their number is even.
inline double median(std::vector<double> values) {
  detail::require(!values.empty(), "the median needs at least one value");
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The training errors of one size over the starts that reached it.
struct SizeStatistics {
  Index hidden = 0;
  Index starts = 0;
  double mean = 0;
  double median = 0;
  double minimum = huge;
  std::uint64_t best_start = 0;
  /// The starts whose error here is above that of their previous size.
  Index rises = 0;
};

/// The sizes at which a family's training error rises.
template <Real Scalar, Activation Unit>
std::vector<Index> rising_sizes(const Family<Scalar, Unit>& family) {
  std::vector<Index> sizes;
  for (std::size_t s = 1; s < family.members.size(); ++s) {
    if (family.members[s].mse > family.members[s - 1].mse)
      sizes.push_back(family.members[s].hidden);
  }
  return sizes;
}

/// Calls `make_family(start)` for the starts 1 to `starts`, and gathers the curves.
template <class MakeFamily>
std::vector<SizeStatistics> study_sizes(Index starts, const MakeFamily& make_family) {
  detail::require(starts >= 1, "starts must be 1 or more, not ", starts);
  std::vector<SizeStatistics> curves;
  std::vector<std::vector<double>> errors;
  for (std::uint64_t start = 1; start <= static_cast<std::uint64_t>(starts); ++start) {
    const auto family = make_family(start);
    const std::vector<Index> rising = rising_sizes(family);
    curves.resize(std::max(curves.size(), family.members.size()));
    errors.resize(curves.size());
    for (std::size_t s = 0; s < family.members.size(); ++s) {
      const SizeReport& member = family.members[s];
      SizeStatistics& size = curves[s];
      size.hidden = member.hidden;
      size.rises += std::count(rising.begin(), rising.end(), member.hidden);
      errors[s].push_back(member.mse);
      if (member.mse < size.minimum) {
        size.minimum = member.mse;
        size.best_start = start;
      }
    }
  }
  for (std::size_t s = 0; s < curves.size(); ++s) {
    curves[s].starts = std::ssize(errors[s]);
    curves[s].mean = std::accumulate(errors[s].begin(), errors[s].end(), 0.0) /
                     static_cast<double>(curves[s].starts);
    curves[s].median = median(errors[s]);
  }
  return curves;
}

}  // namespace accrete
