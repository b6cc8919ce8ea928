#pragma once

// The work of `suggest`.

#include <algorithm>
#include <utility>
#include <vector>

#include "accrete/design/acquisition.hpp"
#include "accrete/design/space_filling.hpp"
#include "accrete/fit/declared/refuted_slopes.hpp"
#include "accrete/fit/learn_domain.hpp"
#include "accrete/fit/stored_fit.hpp"

namespace accrete::detail {

class NextRuns {
 public:
  NextRuns(TableOf<double> x, TableOf<double> y, const DesignOptions& options,
           const FitOptions& about)
      : x_(std::move(x)),
        y_(std::move(y)),
        options_(&options),
        about_(about),
        random_(options.seed) {
    const StoredRows<double> rows(borrow<double>(x_, y_, Vector{}));
    check_columns(about, rows);
    check_level(options.level);
    require(!about.classes && about.start == nullptr && about.target_periods.empty(),
            "suggest takes targets that are plain numbers, and no model to start from");
    require(options.goal.kind != Goal::Kind::reach,
            "suggest cannot reach a value: explore between two limits");
    columns_ = declared_columns(about, x_.cols(), y_.cols());
    find_usable_rows(rows, columns_, about);
    column_at(columns_.targets, options.goal.target, "the goal");
    limits_ = common_ranges(options.limits, columns_.targets, "limits");
    ranges_ = common_ranges(options.ranges, columns_.inputs, "ranges");
    for (Index i = 0; i < x_.cols(); ++i) find_ends(columns_.inputs[i], x_.col(i));
    for (Index p = 0; p < x_.rows(); ++p) {
      const bool is_known =
          !is_nan(y_(p, options.goal.target)) && (about.weights.empty() || about.weights[p] > 0);
      (is_known ? finished_ : pending_).push_back(p);
    }
  }

  Suggestions run(Index count) && {
    require(count >= 0 && count <= most_suggestions, "the count must be from 1 to ",
            most_suggestions, ", not ", count);
    const DesignSpace space(columns_.inputs, ranges_, std::vector(x_.cols(), Curve::identity));
    require(space.free_sides() > 0, "every input is fixed, so there is nothing to choose");
    if (is_enough(space)) return by_acquisition(space, std::max<Index>(count, 1));
    return by_spacing(
        space,
        count > 0 ? count : std::max<Index>(runs_per_input * space.free_sides() - x_.rows(), 1));
  }

 private:
  /// A first design. Ten runs to an input are the rule for a surrogate; the loop adds the rest.
  static constexpr Index runs_per_input = 5;
  /// A process takes so many runs, and as many again that it believes.
  static constexpr Index most_runs = 500;
  static constexpr Index most_suggestions = 10'000;

  static void find_ends(InputColumn& column, const Vector& values) {
    const std::vector<double> sorted = sorted_values(panel(values.data(), 1, values.size()));
    if (!sorted.empty()) column.least = sorted.front();
    if (!sorted.empty()) column.most = sorted.back();
  }

  /// A process needs a run more than there are inputs, unless slopes help, and targets that vary.
  bool is_enough(const DesignSpace& space) const {
    const Index needed =
        std::max<Index>(about_.derivatives.empty() ? space.free_sides() + 1 : 0, 4);
    for (Index m = 0; m < y_.cols(); ++m) {
      const Vector column = y_(finished_, m);
      const std::vector<double> known = sorted_values(panel(column.data(), 1, column.size()));
      if (std::ssize(known) < needed ||
          (m == options_->goal.target && known.front() == known.back()))
        return false;
    }
    return true;
  }

  Suggestions by_spacing(const DesignSpace& space, Index count) {
    Matrix points(x_.rows(), x_.cols());
    for (Index p = 0; p < x_.rows(); ++p) {
      for (Index i = 0; i < x_.cols(); ++i) points(p, i) = space.place_of(i, x_(p, i));
    }
    const Matrix fresh = latin_hypercube(space, count, points, random_);
    Suggestions result{TableOf<double>(count, x_.cols()), {}};
    for (Index p = 0; p < count; ++p) {
      require(!space.repeats(&fresh(p, 0), points),
              "there are not so many settings left that have not been run");
      points.conservativeResize(points.rows() + 1, points.cols());
      points.bottomRows(1) = fresh.row(p);
      result.inputs.row(p) = space.at(fresh.row(p));
    }
    return result;
  }

  /// Of too many runs, the best half of what a process takes and an even share of the others.
  void thin_out() {
    std::vector<double> merits;
    const Goal& goal = options_->goal;
    const double sign = goal.kind == Goal::Kind::maximise   ? 1
                        : goal.kind == Goal::Kind::minimise ? -1
                                                            : 0;
    for (const Index p : finished_)
      merits.push_back(sign == 0 ? random_.uniform() : sign * y_(p, goal.target));
    const std::vector<Index> ranked = largest(merits, std::ssize(merits));
    std::vector<double> kept(x_.rows());
    constexpr Index half = most_runs / 2;
    for (Index k = 0; k < most_runs; ++k) {
      const Index p =
          finished_[ranked[k < half ? k : half + (k - half) * (std::ssize(ranked) - half) / half]];
      kept[p] = about_.weights.empty() ? 1 : about_.weights[p];
    }
    about_.weights.values = std::move(kept);
  }

  Buffer<double> raw_of(const std::vector<Index>& rows) const {
    return to_buffer(panel(Matrix(x_(rows, Eigen::seqN(0, x_.cols())).transpose())));
  }

  Suggestions by_acquisition(const DesignSpace& space, Index count) {
    require(count + std::ssize(pending_) <= most_runs, "at most ", most_runs,
            " runs can be asked for or await their results, not ", count + std::ssize(pending_));
    if (std::ssize(finished_) > most_runs) thin_out();
    about_.order = {};
    FitData data(weighted_rows<double>(borrow<double>(x_, y_, Vector{}), about_, {}), about_);
    Suggestions result{TableOf<double>(count, x_.cols()), {}, SlopeReview(data).run()};
    Supervisor supervisor(about_, {});
    std::vector<Forecast> forecasts;
    for (const Index m : data.all_targets()) forecasts.emplace_back(data, m, space, supervisor);

    Acquisition acquisition(forecasts, limits_, options_->goal, space);
    acquisition.add_runs(raw_of(finished_).view(), Acquisition::Run::finished);
    acquisition.add_runs(raw_of(pending_).view(), Acquisition::Run::blank);
    bool has_settled = true;
    for (Index p = 0; p < count; ++p) {
      const std::optional<Vector> point = acquisition.best_point(random_);
      require(point.has_value(), "there are not so many settings left that have not been run");
      has_settled &= acquisition.only_refines(*point);
      const Vector x = space.at(*point);
      result.inputs.row(p) = x;
      if (p + 1 < count)
        acquisition.add_runs(to_buffer(panel(x.data(), x.size(), 1)).view(),
                             Acquisition::Run::proposed);
    }
    result.expected = expected(data, forecasts, result.inputs);
    if (has_settled)
      result.warnings.emplace_back(
          "The search has settled: every new run lies right beside an "
          "earlier one. Stop, widen the ranges, or explore.");
    warn_of_limits(result);
    return result;
  }

  void warn_of_limits(Suggestions& result) const {
    const Assessment<double>& all = result.expected;
    for (const auto& [m, low, high] : limits_) {
      if (all.high.col(m).maxCoeff() >= low && all.low.col(m).minCoeff() <= high) continue;
      result.warnings.push_back(concat("No run is expected to keep ", columns_.targets[m].name, ' ',
                                       describe_range(low, high),
                                       ". The new ones have the best chance."));
    }
  }

  Assessment<double> expected(const FitData& data, const std::vector<Forecast>& forecasts,
                              const TableOf<double>& x) const {
    const Buffer<double> raw = to_buffer(panel(x.data(), x.cols(), x.rows()));
    const TableOf<double> blank(x.rows(), y_.cols());
    Assessment<double> all{blank,           blank, blank, {}, std::vector<Status>(x.rows()),
                           Vector(x.rows())};
    for (Index m = 0; m < y_.cols(); ++m) {
      const Output& output = forecasts[m].output();
      const auto [mean, variance] = forecasts[m].at(raw.view());
      for (Index p = 0; p < x.rows(); ++p) {
        const Interval ends =
            output.ends({mean[p], variance[p]}, output.interval.reach(options_->level));
        all.value(p, m) = output.value(mean[p]);
        all.low(p, m) = ends.low;
        all.high(p, m) = ends.high;
      }
    }
    const std::vector<Feature> features = number_features(data.inputs(), InputScale::tamed);
    const Domain domain = learn_domain(
        features, encoded(features, data.encoding(), raw_inputs(*data.sample()).view()).view());
    const std::vector<double> distances =
        distances_from(domain, encoded(domain.features, data.encoding(), raw.view()).view());
    check_inputs(data.encoding(), raw.view(), all.status.data());
    for (Index p = 0; p < x.rows(); ++p)
      all.status[p] = at_distance(all.status[p], all.distance[p] = distances[p]);
    return all;
  }

  TableOf<double> x_;
  TableOf<double> y_;
  const DesignOptions* options_;
  FitOptions about_;
  Random random_;
  Encoding columns_;
  std::vector<ColumnRange> limits_;  ///< one for each target
  std::vector<ColumnRange> ranges_;  ///< one for each input
  std::vector<Index> finished_;
  std::vector<Index> pending_;  ///< the runs that lack the goal's target
};

template <Real Scalar>
Suggestions find_next_runs(const TableRef<Scalar>& x, const TableRef<Scalar>& targets,
                           const DesignOptions& options, Index count, const FitOptions& columns) {
  const auto copied = [](const TableRef<Scalar>& table) {
    TableOf<double> numbers(table.rows(), table.cols());
    copy(table.view(), panel(numbers.data(), table.cols(), table.rows()).transposed());
    return numbers;
  };
  return NextRuns(copied(x), copied(targets), options, columns).run(count);
}

}  // namespace accrete::detail
