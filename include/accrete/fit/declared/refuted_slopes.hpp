#pragma once

// Finds derivatives that should not be used: wild ones, as a failed adjoint gives them, and whole
// columns that the values contradict, as a wrong sign or unit makes them.

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/pilot.hpp"
#include "accrete/fit/declared/trapezoids.hpp"
#include "accrete/model/summary.hpp"

namespace accrete::detail {

/// A target on each of the scales that it may be fitted on.
inline std::vector<Committee> views_of(const FitData& data, Index target) {
  std::vector<Committee> views;
  for (const InputScale scale : {InputScale::tamed, InputScale::logs}) {
    for (const Curve curve : target_curves) {
      if (is_open_to(data, {target}, curve))
        views.push_back({data.features(scale), data.outputs({target}, curve)});
    }
  }
  return views;
}

/// For each input, which rows of the sample have a slope by it that is ordinary on some scale: no
/// more than ten times what nine in ten stay under.
inline std::vector<std::vector<bool>> find_ordinary_slopes(const FitData& data,
                                                           const std::vector<Committee>& views) {
  std::vector<std::vector<bool>> ordinary(data.inputs().size());
  for (const Committee& view : views) {
    const Rows rows = data.encoded(data.sample(), view, 1);
    const Buffer<double> fields = read_all<double>(*rows);
    for_each_slope(rows->slopes(), slope_part(*rows, fields.view()),
                   [&](const Slope& slope, Panel<const double> own) {
                     std::vector<double> sizes;
                     for (Index p = 0; p < own.cols; ++p) {
                       if (own(0, p) != 0) sizes.push_back(std::abs(own(0, p)));
                     }
                     std::sort(sizes.begin(), sizes.end());
                     const double limit = sizes.empty() ? huge : 10 * quantile(sizes, 0.9);
                     std::vector<bool>& marks = ordinary[view.features[slope.inputs[0]].input];
                     marks.resize(own.cols);
                     for (Index p = 0; p < own.cols; ++p)
                       marks[p] = marks[p] || std::abs(own(0, p)) <= limit;
                   });
  }
  return ordinary;
}

class SlopeReview {
 public:
  explicit SlopeReview(FitData& data) : data_(&data) {}

  /// Has the fit forget what it should not use. Returns a sentence for each kind that it found.
  std::vector<std::string> run() && {
    for (const Index m : data_->all_targets()) {
      if (data_->slopes_of(m).empty()) continue;
      const std::vector<Committee> views = views_of(*data_, m);
      limit_the_wild(m, views);
      forget_the_refuted(m, views);
      compare_with_trends(m, views.front());
    }
    std::vector<std::string> warnings;
    const auto add = [&](const std::vector<std::string>& list, const char* opening) {
      if (!list.empty())
        warnings.push_back(
            opening + abridged(std::ssize(list), ", ", [&](Index k) { return list[k]; }) + '.');
    };
    add(refuted_,
        "The values contradict these derivatives, so they were not used. Check their signs and "
        "units; in brackets is the factor that would make each fit: ");
    add(against_trends_, "These derivatives contradict a declared trend, which the model keeps: ");
    add(wild_, "These derivatives lie far beyond the others, and were not used: ");
    return warnings;
  }

 private:
  Index input_of(Index place) const { return data_->given()->slopes()[place].inputs[0]; }
  std::string name_of(Index target, Index place) const {
    return 'd' + data_->encoding().targets[target].name + "/d" +
           data_->encoding().inputs[input_of(place)].name;
  }

  void limit_the_wild(Index target, const std::vector<Committee>& views) {
    const auto ordinary = find_ordinary_slopes(*data_, views);
    const Buffer<double> raw = read_all<double>(*data_->sample());
    for (const Index place : data_->slopes_of(target)) {
      const std::vector<bool>& marks = ordinary[input_of(place)];
      const double* given = slope_part(*data_->sample(), raw.view())[2 * place];
      double limit = 0;
      double top = 0;
      for (std::size_t p = 0; p < marks.size(); ++p) {
        top = std::max(top, std::abs(given[p]));
        if (marks[p]) limit = std::max(limit, std::abs(given[p]));
      }
      if (top == limit) continue;
      data_->limit_slope(place, limit);
      wild_.push_back(concat(name_of(target, place), " beyond ±", rounded(limit)));
    }
  }

  /// On the scale where the rule holds best.
  void forget_the_refuted(Index target, const std::vector<Committee>& views) {
    Trapezoids::Verdicts best;
    std::vector<Index> inputs;
    for (const Committee& view : views) {
      Trapezoids trapezoids(*data_, view);
      Trapezoids::Verdicts verdicts = trapezoids.judge();
      if (!improves(verdicts.unexplained, best.unexplained)) continue;
      best = std::move(verdicts);
      inputs = std::move(trapezoids.inputs);
    }
    for (const Index place : data_->slopes_of(target)) {
      const Index k = std::find(inputs.begin(), inputs.end(), input_of(place)) - inputs.begin();
      if (k == std::ssize(inputs) || !best.factors[k]) continue;
      data_->forget_slope(place);
      refuted_.push_back(concat(name_of(target, place), " (", rounded(*best.factors[k], 2), ')'));
    }
  }

  /// Noise about a slope of 0 is no contradiction, so the wrong side must hold a fair part of the
  /// sum of squares.
  void compare_with_trends(Index target, const Committee& view) {
    constexpr double fair_part = 0.01;
    const TargetColumn& column = data_->encoding().targets[target];
    if (!column.has_trends()) return;
    const Rows rows = data_->encoded(data_->sample(), view, 1);
    const Buffer<double> fields = read_all<double>(*rows);
    const std::vector<int> trends = trends_of(view.features, column);
    for_each_slope(
        rows->slopes(), slope_part(*rows, fields.view()),
        [&](const Slope& slope, Panel<const double> own) {
          const Vector along =
              trends[slope.inputs[0]] *
              Vector::Map(own[0], own.cols).cwiseProduct(Vector::Map(own[1], own.cols));
          if (mean_of(along.cwiseMin(0).cwiseAbs2()) <= fair_part * mean_of(along.cwiseAbs2()))
            return;
          against_trends_.push_back(
              concat('d', column.name, "/d",
                     data_->encoding().inputs[view.features[slope.inputs[0]].input].name));
        });
  }

  FitData* data_;
  std::vector<std::string> against_trends_;
  std::vector<std::string> wild_;
  std::vector<std::string> refuted_;
};

}  // namespace accrete::detail
