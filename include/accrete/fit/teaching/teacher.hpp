#pragma once

// A whole model as a teacher: what its committees make of some rows, and the one committee that can
// stand for them all.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/model/committee_pass.hpp"
#include "accrete/model/parts.hpp"

namespace accrete::detail {

/// In the networks' units, with a row for each output and a pattern per column.
struct Assessed {
  Matrix values;
  Matrix spreads;
  /// What spread and leverage add to the variance of an interval.
  Matrix ignorance;
};

inline Assessed assessed(const Committee& committee, const Encoding& encoding,
                         Panel<const double> raw) {
  const RoundedCommittee<double> rounded(committee);
  CommitteePass<double> pass(rounded, encoding, block_rows);
  const Matrix none = Matrix::Zero(committee.width(), raw.cols);
  Assessed all{none, none, none};
  for (Index first = 0; first < raw.cols; first += block_rows) {
    const Index count = std::min(block_rows, raw.cols - first);
    pass.assess(raw.columns(first, count));
    copy(pass.mean(), panel(all.values).columns(first, count));
    for (Index m = 0; m < std::ssize(committee.outputs); ++m) {
      for (Index p = 0; p < count; ++p) {
        Uncertainty at = pass.uncertainty(m, p);
        at.gap = 0;
        all.spreads(m, first + p) = at.spread;
        all.ignorance(m, first + p) = committee.outputs[m].interval.ignorance(at);
      }
    }
  }
  return all;
}

/// One committee's outputs after another's.
inline Assessed assessed(const ModelParts& parts, Panel<const double> raw) {
  const Matrix none(parts.encoding.outputs(), raw.cols);
  Assessed all{none, none, none};
  Index first = 0;
  for (const Committee& committee : parts.committees) {
    const Assessed own = assessed(committee, parts.encoding, raw);
    for (const auto field : {&Assessed::values, &Assessed::spreads, &Assessed::ignorance})
      (all.*field).middleRows(first, committee.width()) = own.*field;
    first += committee.width();
  }
  return all;
}

/// The place of an item in a list, to which it is added if it is new.
template <class Item>
Index place_in(std::vector<Item>& list, const Item& item) {
  const Index place = std::find(list.begin(), list.end(), item) - list.begin();
  if (place == std::ssize(list)) list.push_back(item);
  return place;
}

/// The features, outputs and gaps of all the committees, in that same order, and no networks.
inline Committee merged_view(const ModelParts& parts) {
  Committee all;
  all.gaps.variances.resize(parts.encoding.outputs(), 0);
  for (const Committee& committee : parts.committees) {
    for (const Feature& feature : committee.features) place_in(all.features, feature);
    for (Index j = 0; j < std::ssize(committee.gaps.ramps); ++j) {
      const Index place = place_in(all.gaps.ramps, committee.gaps.ramps[j]);
      all.gaps.variances.conservativeResizeLike(
          Matrix::Zero(parts.encoding.outputs(), std::ssize(all.gaps.ramps)));
      all.gaps.variances.col(place).segment(std::ssize(all.outputs), committee.width()) =
          committee.gaps.variances.col(j);
    }
    all.outputs.insert(all.outputs.end(), committee.outputs.begin(), committee.outputs.end());
  }
  return all;
}

}  // namespace accrete::detail
