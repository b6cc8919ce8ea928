#pragma once

// The columns of the user's table as a model knows them, and the check of a row against them.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "accrete/data/dataset.hpp"
#include "accrete/model/circle.hpp"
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
  /// If above 0, the input is moved by whole periods to lie from `low` on.
  double period = 0;
  /// The ends of the training data, where they are known.
  double least = -huge;
  double most = huge;

  bool is_category() const { return !levels.empty(); }
  bool is_whole_circle() const { return period > 0 && high >= low + period; }
  double wrapped(double x) const noexcept {
    return period > 0 ? detail::wrapped(x, low, period) : x;
  }

  /// Whether the code is that of a level which the training data had.
  bool knows(double code) const noexcept;
};

struct TargetColumn {
  std::string name = {};
  /// The standard deviation in the training data: the yardstick for errors.
  double deviation = 1;

  // What the user declared

  double low = -huge;
  double high = huge;
  /// The inputs with which it never falls, and never rises. Each list is sorted.
  std::vector<Index> rising = {};
  std::vector<Index> falling = {};
  Circle circle = {};

  bool is_periodic() const { return circle.period > 0; }
  bool has_trends() const { return !rising.empty() || !falling.empty(); }
  /// 1 if it rises with an input, −1 if it falls, else 0.
  int trend(Index input) const {
    const auto has = [&](const std::vector<Index>& list) -> int {
      return std::binary_search(list.begin(), list.end(), input);
    };
    return has(rising) - has(falling);
  }
};

/// A periodic target, and the channel that holds its sine. Its own holds the cosine.
struct Angle {
  Index target = 0;
  Index sine = 0;
  Circle circle = {};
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

  bool has_periodic_inputs() const {
    return std::any_of(inputs.begin(), inputs.end(),
                       [](const InputColumn& c) { return c.period > 0; });
  }

  /// What committees predict: the outputs, and then a sine for each of the `angles`.
  Index channels() const { return outputs() + std::ssize(angles()); }
  std::vector<Angle> angles() const {
    std::vector<Angle> all;
    for (Index m = 0; m < std::ssize(targets); ++m) {
      if (targets[m].is_periodic())
        all.push_back({m, outputs() + std::ssize(all), targets[m].circle});
    }
    return all;
  }

  std::string describe(Status status) const {
    const std::string text(name_of(status.trust));
    return status.input < 0 ? text
                            : text + ": " + inputs.at(static_cast<std::size_t>(status.input)).name;
  }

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
  x = column.wrapped(x);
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
