#pragma once

// The columns of the user's table as a model knows them, and the check of a row against them.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "accrete/data/dataset.hpp"
#include "accrete/model/status.hpp"

namespace accrete {

/// A number, or a category that comes as the index of its level.
struct InputColumn {
  std::string name = {};
  std::vector<std::string> levels = {};
  /// Of the training rows, for each level.
  std::vector<double> shares = {};
  /// The trusted range: that of the training data, outliers aside, with a small margin.
  double low = 0;
  double high = 0;
  /// The median, or the commonest level.
  double typical = 0;

  bool is_category() const { return !levels.empty(); }

  /// Whether the code is that of a level which the training data had.
  bool knows(double code) const noexcept;
};

struct TargetColumn {
  std::string name = {};
  /// The standard deviation in the training data: the yardstick for errors.
  double deviation = 1;
};

/// One of the values that a classifier's target takes.
struct ClassLabel {
  double value = 0;
  std::string name = {};
};

struct Encoding {
  std::vector<InputColumn> inputs = {};
  /// A classifier has one target, and an output for each class.
  std::vector<TargetColumn> targets = {};
  std::vector<ClassLabel> classes = {};
  /// How the user's files spell a missing value, for whatever reads files for this model. They are
  /// saved with it. The model itself knows only NaN.
  std::vector<double> missing_markers = {};
  std::vector<std::string> missing_words = {};

  bool classifies() const { return !classes.empty(); }
  Index outputs() const { return classifies() ? std::ssize(classes) : std::ssize(targets); }

  /// The index of a class, or −1. Labels are compared in the precision of the one given.
  template <Real T>
  Index class_of(T value) const {
    const auto below = [](const ClassLabel& label, T v) { return static_cast<T>(label.value) < v; };
    const auto found = std::lower_bound(classes.begin(), classes.end(), value, below);
    return found != classes.end() && !is_nan(value) && static_cast<T>(found->value) == value
               ? found - classes.begin()
               : -1;
  }
};

namespace detail {

inline bool is_index(double code, std::size_t count) {
  return is_finite(code) && code >= 0 && code < static_cast<double>(count) &&
         code == std::floor(code);
}

/// How far one value can be trusted by itself.
inline Trust trust_in(const InputColumn& column, double x) noexcept {
  if (column.is_category() ? column.knows(x) : is_finite(x) && x >= column.low && x <= column.high)
    return Trust::ok;
  if (is_nan(x)) return Trust::imputed;
  return column.is_category() ? Trust::unseen_category : Trust::out_of_range;
}

/// Whether some whole packs of numbers are seen at a glance to be in range.
inline bool are_in_range(const InputColumn& column, const double* values, Index whole) noexcept {
  return dispatch<double>([&]<class P>() ACCRETE_KERNEL {
    P excess = 0;
    P sum = 0;  // a maximum may drop a NaN, and a sum never does
    for (Index p = 0; p < whole; p += P::lanes) {
      const P x = P::load(values + p);
      excess = greater(excess, greater(x - column.high, column.low - x));
      sum = sum + x;
    }
    return is_finite(sum.sum()) && excess.sum() == 0;
  });
}

/// For each pattern, a column of `raw`: the worst of its inputs, and the first that is so bad.
inline void check_inputs(const Encoding& encoding, Panel<const double> raw,
                         Status* statuses) noexcept {
  std::fill_n(statuses, raw.cols, Status{});
  const Index whole = whole_packs<double>(raw.cols);
  for (Index i = 0; i < raw.rows; ++i) {
    const InputColumn& column = encoding.inputs[i];
    const bool skips = whole > 0 && !column.is_category() && are_in_range(column, raw[i], whole);
    for (Index p = skips ? whole : 0; p < raw.cols; ++p) {
      const Trust trust = trust_in(column, raw(i, p));
      if (trust > statuses[p].trust) statuses[p] = {trust, i};
    }
  }
  for (Index p = 0; p < raw.cols; ++p) {
    if (statuses[p].trust != Trust::imputed) continue;
    Index absent = 0;
    while (absent < raw.rows && is_nan(raw(absent, p))) ++absent;
    if (absent == raw.rows) statuses[p] = {Trust::no_input};
  }
}

}  // namespace detail

inline bool InputColumn::knows(double code) const noexcept {
  return detail::is_index(code, levels.size()) && shares[static_cast<std::size_t>(code)] > 0;
}

}  // namespace accrete
