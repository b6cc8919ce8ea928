#pragma once

// Finds what is one observation. A row that is held out while its repeat is trained on flatters a
// model, and rewards it for learning the noise.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "accrete/data/repeats.hpp"
#include "accrete/data/subsets.hpp"
#include "accrete/fit/prepare/options.hpp"
#include "accrete/fit/prepare/statistics.hpp"
#include "accrete/fit/prepare/tuning.hpp"

namespace accrete::detail {

/// The distance that rows usually have from their nearest neighbour, were they not repeated. It is
/// measured within `draws` sets of `count` rows, few of which are repeats, and scaled down to the
/// whole number.
inline double spacing_among(const Matrix& points, Index count, Index draws) {
  Random random(1);
  std::vector<Index> few(count);
  std::vector<double> nearest;
  for (Index k = 0; k < count * draws; ++k) {
    if (k % count == 0)
      std::generate(few.begin(), few.end(), [&] { return random.below(points.rows()); });
    const Index a = few[k % count];
    double least = huge;
    for (const Index b : few) {
      const Vector difference = (points.row(a) - points.row(b)).transpose();
      const double square = dot(difference, difference);
      if (square > 0) least = std::min(least, square);
    }
    if (least < huge) nearest.push_back(std::sqrt(least));
  }
  const double thinning = static_cast<double>(count) / static_cast<double>(points.rows());
  return RobustSpread::of(nearest).centre *
         std::pow(thinning, 1 / static_cast<double>(points.cols()));
}

/// Larger sets measure it better, unless there are so few settings that they are full of repeats.
inline double usual_spacing(const Matrix& points) {
  const double fine = spacing_among(points, std::min<Index>(points.rows(), 32), 1);
  const double coarse = spacing_among(points, std::min<Index>(points.rows(), 6), 16);
  return fine < FitTuning::repeat_distance * coarse / 2 ? coarse : fine;
}

/// For each of the `rows`, the first leader within `radius` of it; a row that has none is a leader.
/// Rows are met in the order of their first coordinate, so only the latest leaders can be near.
inline std::vector<Index> find_leaders(const Matrix& points, std::vector<Index> rows,
                                       double radius) {
  std::vector<Index> order = first_indices(std::ssize(rows));
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return points(rows[a], 0) < points(rows[b], 0); });
  const auto is_near = [&](Index a, Index b) {
    double room = radius * radius;
    for (Index i = points.cols() - 1; i >= 0 && room >= 0; --i)
      room -= (points(a, i) - points(b, i)) * (points(a, i) - points(b, i));
    return room >= 0;
  };
  std::vector<Index> leaders;
  std::vector<Index> result(rows.size());
  std::size_t oldest = 0;
  for (const Index k : order) {
    while (oldest < leaders.size() && points(leaders[oldest], 0) < points(rows[k], 0) - radius)
      ++oldest;
    const auto found = std::find_if(leaders.begin() + static_cast<Index>(oldest), leaders.end(),
                                    [&](Index leader) { return is_near(leader, rows[k]); });
    result[k] = found == leaders.end() ? leaders.emplace_back(rows[k]) : *found;
  }
  return result;
}

/// Numbers the observations. Rows with the same inputs, or nearly, are one. That is so unless new
/// rows are bound to repeat those inputs too; then only copies, which agree in their targets, are.
/// And in a truth table, whose few settings each occur many times, every row stands alone.
class Observations {
 public:
  /// `encoded` are the usable rows, standardised. The inputs can take so many `settings`, which
  /// is `huge` if one of them is continuous. `discrete` targets agree without being copies.
  Observations(Rows encoded, double settings, bool discrete = false) : rows_(std::move(encoded)) {
    if (rows_->all_rows() > most_compared) return;
    const Buffer<double> fields = read_team(*rows_);
    const Matrix inputs = sketch(fields.view().slice(rows_->outputs() + 1, rows_->inputs()));
    const Matrix targets = sketch(fields.view().slice(0, rows_->outputs()));
    const Index count = inputs.rows();
    const std::vector<Index> sites = find_leaders(
        inputs, first_indices(count), FitTuning::repeat_distance * usual_spacing(inputs));
    std::vector<std::vector<Index>> visitors(count);
    for (Index row = 0; row < count; ++row) visitors[sites[row]].push_back(row);

    items_ = sites;
    Index distinct = 0;
    for (const std::vector<Index>& rows : visitors) {
      const bool is_common = 2 * FitTuning::blocks * std::ssize(rows) > count;
      const bool recurs = is_common || settings < huge;
      const bool is_entry = (discrete || std::ssize(rows) >= FitTuning::natural_copies) &&
                            2 * settings <= static_cast<double>(count);
      const std::vector<Index> originals =
          is_entry ? rows : find_leaders(targets, rows, FitTuning::copy_distance);
      for (std::size_t k = 0; k < rows.size(); ++k) {
        distinct += originals[k] == rows[k];
        if (recurs) items_[rows[k]] = originals[k];
      }
    }
    independent_share_ = static_cast<double>(distinct) / static_cast<double>(count);
    renumber();
  }

  /// Of the whole team.
  Index count() const { return items_.empty() ? rows_->all_rows() : count_; }
  /// Of the rows, those that are not copies.
  double independent_share() const { return independent_share_; }

  /// Gives the observation of each of this process's rows in turn.
  void for_each(FunctionRef<void(Index)> visit) const {
    if (items_.empty()) return for_each_hash(visit);
    for (Index row = 0; row < rows_->rows(); ++row) visit(items_[rows_->first_row() + row]);
  }

 private:
  /// Networks cannot learn more rows than these by heart, so only exact copies are looked for.
  static constexpr Index most_compared = 65536;

  /// A row for each pattern, in at most 16 random directions, which keep distances roughly. The
  /// first separates rows that agree in any single field.
  static Matrix sketch(Panel<const double> fields) {
    Matrix mix(std::min<Index>(fields.rows, 16), fields.rows);
    Random random(1);
    for (double& entry : mix.reshaped()) entry = random.normal();
    for (Index r = 0; r < mix.rows(); ++r) {  // Gram and Schmidt
      for (Index q = 0; q < r; ++q)
        mix.row(r) -= dot(&mix(r, 0), &mix(q, 0), mix.cols()) * mix.row(q);
      mix.row(r) /= std::sqrt(dot(&mix(r, 0), &mix(r, 0), mix.cols()));
    }
    // The mark of a missing target would swamp the others.
    const Matrix held = to_matrix(fields).cwiseMin(1e3);
    return product(panel(mix), panel(held)).transpose();
  }

  /// In the order in which they first occur.
  void renumber() {
    std::vector<Index> numbers(items_.size(), -1);
    for (Index& item : items_) {
      if (numbers[item] < 0) numbers[item] = count_++;
      item = numbers[item];
    }
  }

  /// Where a large table has only a few distinct rows, new rows will repeat them too.
  void for_each_hash(FunctionRef<void(Index)> visit) const {
    const Rows sample = replicate(*spread(rows_, 1024));
    if (share_alone(sorted_hashes(*sample)) > 0.5)
      return hash_rows(*rows_, [&](std::uint64_t hash) { visit(static_cast<Index>(hash >> 34)); });
    for (Index row = 0; row < rows_->rows(); ++row) visit(rows_->first_row() + row);
  }

  Rows rows_;
  std::vector<Index> items_;  ///< for each row of the team, unless there are too many
  Index count_ = 0;
  double independent_share_ = 1;
};

}  // namespace accrete::detail
