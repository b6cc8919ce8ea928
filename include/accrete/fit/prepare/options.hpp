#pragma once

// What a user can tell `fit`, and what it tells while it runs.

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "accrete/model/parts.hpp"
#include "accrete/train/options.hpp"

namespace accrete {

/// A number for each row, from a standard or an Eigen vector of any arithmetic type.
struct PerRow {
  std::vector<double> values = {};

  PerRow() = default;
  PerRow(std::initializer_list<double> list) : values(list) {}
  template <class Numbers>
  requires requires(const Numbers& numbers) { static_cast<double>(numbers[numbers.size()]); }
  PerRow(const Numbers& numbers) {
    for (decltype(numbers.size()) i = 0; i < numbers.size(); ++i)
      values.push_back(static_cast<double>(numbers[i]));
  }

  bool empty() const { return values.empty(); }
  double operator[](Index row) const { return values[static_cast<std::size_t>(row)]; }
};

/// An input that holds the index of one of these levels.
struct Category {
  Index input = 0;
  std::vector<std::string> levels = {};
};

/// Counted in work, not in seconds, so that a fit repeats to the bit.
enum class Effort { quick, normal, thorough };

struct FitProgress {
  /// The share of the planned work that is done, roughly.
  double done = 0;
  double seconds = 0;
};

/// What happened during a fit, for plots. It holds users' rows, so no model keeps it.
struct FitTrace {
  struct Candidate {
    std::string description = {};
    Index weights = 0;
    /// On the first held-out block: the RMSE over the targets' deviations, or the log loss.
    double error = 0;
  };

  std::vector<Candidate> candidates = {};
  /// The first member's training loss after each run of steps, on standardised targets.
  std::vector<double> history = {};
  /// Held-out rows in the user's units, with 90% intervals. For classes, the classes' values and
  /// no intervals. A cell that is missing, or was set aside, is NaN in `actual`.
  TableOf<double> actual = {};
  TableOf<double> predicted = {};
  TableOf<double> low = {};
  TableOf<double> high = {};
};

struct FitOptions {
  /// Of the inputs and of the targets; by default x1, x2, … and y1, y2, ….
  std::vector<std::string> names = {};
  std::vector<std::string> target_names = {};
  std::vector<Category> categories = {};

  /// The one target holds labels: each distinct value is a class.
  bool classes = false;
  /// If given, the labels are 0, 1, … and these are their names.
  std::vector<std::string> class_names = {};
  /// One for each class that occurs, in the order of their values.
  std::vector<double> class_weights = {};

  /// Only their ratios matter. A row of weight 0 is left out.
  PerRow weights = {};
  /// Rows with the same value are never split between training and validation.
  PerRow groups = {};
  /// Times: validation is on the latest rows, with training on earlier ones.
  PerRow order = {};

  Effort effort = Effort::normal;
  std::uint64_t seed = 1;
  /// 0 uses all that OpenMP offers. The result is the same for any number.
  int threads = 0;
  /// When it runs out, the best model so far is finished off and returned.
  double max_seconds = huge;
  /// For all the model's networks together. A model with more teaches one that has no more.
  Index max_weights = 6'000'000;
  /// Carry on from this model, in place of a search: it is kept, adjusted or trained further.
  const ModelParts* start = nullptr;
  /// Called often, on the calling thread. `Verdict::stop` acts as the time limit does.
  std::function<Verdict(const FitProgress&)> callback = {};
  FitTrace* trace = nullptr;
  /// Train on every value, even those that the other rows contradict.
  bool keep_all = false;
  /// Deliver the smallest single network that is nearly as good.
  bool smallest = false;
};

namespace detail {

inline void check(const FitOptions& options, const RowSource& raw) {
  require(raw.all_rows() > 0, "the data have no rows");
  require(raw.inputs() > 0, "the data have no input columns");
  require(raw.outputs() > 0, "the data have no target columns");
  require_none_or(raw.inputs(), options.names.size(), "names");
  require_none_or(raw.outputs(), options.target_names.size(), "target_names");
  require_none_or(raw.rows(), options.groups.values.size(), "groups");
  require_none_or(raw.rows(), options.order.values.size(), "order");
  for (const Category& category : options.categories) {
    require(category.input >= 0 && category.input < raw.inputs() && !category.levels.empty(),
            "a category must name one of the ", raw.inputs(), " inputs and list its levels");
  }
  require(!options.classes || raw.outputs() == 1, "classes need one target column of labels, not ",
          raw.outputs());
  require(options.classes || (options.class_names.empty() && options.class_weights.empty()),
          "class_names and class_weights need classes = true");
  for (const double weight : options.class_weights)
    require(is_finite(weight) && weight > 0, "class_weights must be above 0, not ", weight);
  require_not_negative(options.max_seconds, "max_seconds");
  require(options.threads >= 0, "threads must be 0 (all) or more, not ", options.threads);
  if (options.start != nullptr) {
    const Encoding& encoding = options.start->encoding;
    require(std::ssize(encoding.inputs) == raw.inputs() &&
                std::ssize(encoding.targets) == raw.outputs() &&
                encoding.classifies() == options.classes,
            "the model to start from has other columns, or another task, than the data");
    require(!options.smallest,
            "a model that is carried on from keeps its size, so it cannot be made the smallest; "
            "start from a small one");
    require(options.start->weights() <= options.max_weights, "the model to start from has ",
            options.start->weights(), " weights, above max_weights");
  }
}

/// The levels of each input; none for a number. A model to start from brings its own.
inline std::vector<std::vector<std::string>> input_levels(const FitOptions& options, Index inputs) {
  std::vector<std::vector<std::string>> levels(inputs);
  for (Index i = 0; i < inputs && options.start != nullptr; ++i)
    levels[i] = options.start->encoding.inputs[i].levels;
  for (const Category& category : options.categories) levels[category.input] = category.levels;
  return levels;
}

inline std::string column_name(const std::vector<std::string>& names, Index index, char letter) {
  return names.empty() ? concat(letter, index + 1) : names[static_cast<std::size_t>(index)];
}

}  // namespace detail
}  // namespace accrete
