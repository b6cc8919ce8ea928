#pragma once

#include <optional>
#include <string>
#include <utility>

#include "accrete/io/time_order.hpp"
#include "accrete/model/fit.hpp"

namespace accrete {

struct TaskFit {
  Model<double> model;
  /// If the rows turned out to be in time order, and that mattered: why, in words.
  std::string warning{};
};

enum class RowOrder { detect, ignore };

namespace detail {

inline Model<double> fit_once(const TableTask& task, const FitOptions& options) {
  return with_markers(task.with_columns([&]<Real T>(typename StoredRows<T>::Columns columns, T) {
    return Model<double>(fit_columns<T>(std::move(columns), options));
  }),
                      task.file.markers);
}

/// The options for the first or the second of two fits, which share the time and the progress.
inline FitOptions half_of(FitOptions options, int half, double seconds_used) {
  if (options.max_seconds < huge) {
    options.max_seconds = std::max(0.0, options.max_seconds - seconds_used) / (2 - half);
  }
  if (options.callback) {
    options.callback = [=, whole = options.callback](const FitProgress& part) {
      return whole({(half + part.done) / 2, seconds_used + part.seconds});
    };
  }
  return options;
}

/// The target that suffers most from being predicted ahead, if by more than chance would explain.
inline std::optional<std::size_t> worst_hit(const ModelParts& random, const ModelParts& blocked) {
  std::optional<std::size_t> worst;
  double worst_ratio = 1.25;
  for (std::size_t m = 0; m < random.summary.error.size(); ++m) {
    // Errors that are both negligible may differ by any factor.
    const double floor =
        random.encoding.classifies() ? 0.02 : 0.02 * random.encoding.targets[m].scale;
    const double factor = ratio(blocked.summary.error[m], random.summary.error[m] + floor);
    if (factor <= worst_ratio) continue;
    worst = m;
    worst_ratio = factor;
  }
  return worst;
}

}  // namespace detail

/// Fits a model to a task, without a copy of its rows. The model remembers the file's markers.
///
/// Rows held out at random flatter a model of rows in time order. So if the task has neither times
/// nor groups and `find_time_order` finds a sign, it is fitted again with the latest rows held out,
/// and that model is returned if its error is much larger.
inline TaskFit fit_task(const TableTask& task, RowOrder row_order = RowOrder::detect) {
  const FitOptions& options = task.options;
  const bool is_open =
      row_order == RowOrder::detect && options.order.empty() && options.groups.empty();
  const std::optional<TimeOrder> order = is_open ? find_time_order(task) : std::nullopt;
  if (!order) return {detail::fit_once(task, options)};

  const Stopwatch clock;
  FitOptions first = detail::half_of(options, 0, 0);
  bool is_cancelled = false;
  first.callback = [&, report = first.callback](const FitProgress& progress) {
    is_cancelled |= report && report(progress) == Verdict::stop;
    return is_cancelled ? Verdict::stop : Verdict::proceed;
  };
  const Model<double> random = detail::fit_once(task, first);
  const std::string sign = "The rows seem to be in time order: " + order->evidence + ". ";
  if (is_cancelled) return {random, sign + "The error on later rows may be larger than estimated."};

  FitTrace trace;
  FitOptions second = detail::half_of(options, 1, clock.seconds());
  second.trace = &trace;
  second.order = first_indices(task.file.rows());
  if (order->latest_first) std::reverse(second.order.values.begin(), second.order.values.end());
  const Model<double> blocked = detail::fit_once(task, second);
  const auto m = detail::worst_hit(random.parts(), blocked.parts());
  if (!m) return {random};

  if (options.trace != nullptr) *options.trace = std::move(trace);
  const auto error = [&](const Model<double>& model) {
    return detail::three_digits(model.parts().summary.error[*m]);
  };
  return {blocked,
          detail::concat(sign, "The error for ", detail::excerpt(options.target_names[*m]), " is ",
                         error(random), " on rows held out at random, but ", error(blocked),
                         " on the latest rows when fitted to earlier ones. So the errors and ",
                         "intervals are those of the latest rows. Use --time to name the time, ",
                         "or --shuffled if new rows will lie among the old ones.")};
}

}  // namespace accrete
