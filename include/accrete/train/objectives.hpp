#pragma once

// One problem in either precision, on a sample or on all rows.

#include <memory>

#include "accrete/train/whitened.hpp"

namespace accrete::detail {

/// One well-scaled problem in the forms that cheap and careful steps need, each made on first use.
class Objectives {
 public:
  explicit Objectives(Problem problem) : problem_(std::move(problem)) {}

  const Problem& problem() const { return problem_; }
  Index rows() const { return problem_.rows->all_rows(); }

  /// As many rows as the cache holds, in an order that makes any run of them a fair sample.
  Objective& sample(Precision precision) {
    std::unique_ptr<Objective>& objective =
        precision == Precision::single ? single_sample_ : full_sample_;
    if (!objective) {
      Problem part = problem_;
      // Up to two blocks are never sampled from, so their order does not matter.
      if (rows() > 2 * block_rows) part.rows = spread(part.rows, capacity(precision));
      objective = std::make_unique<Objective>(with_cached_rows(std::move(part), precision));
    }
    return *objective;
  }

  /// Every row.
  Objective& all(Precision precision) {
    if (rows() <= capacity(precision)) return sample(precision);
    std::unique_ptr<Objective>& objective = precision == Precision::single ? single_ : full_;
    if (!objective) objective = std::make_unique<Objective>(with_cached_rows(problem_, precision));
    return *objective;
  }

  Index capacity(Precision precision) const {
    return precision == Precision::single ? cache_rows<float>(*problem_.rows)
                                          : cache_rows<double>(*problem_.rows);
  }

 private:
  Problem problem_;
  std::unique_ptr<Objective> single_sample_, full_sample_, single_, full_;
};

}  // namespace accrete::detail
