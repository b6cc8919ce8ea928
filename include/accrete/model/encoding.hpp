#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "accrete/data/dataset.hpp"
#include "accrete/model/status.hpp"

namespace accrete {

/// One input column, and how it becomes features for the networks.
///
/// A number x gives z = (clamp(x, hold_low, hold_high) − centre)·gain, and its feature is z or, if
/// `warped`, (asinh(z) − warp_centre)·warp_gain. A missing number gives 0. A constant column has
/// gain 0 and no feature. With `flags_missing` one more feature is 1 for a missing number, else 0.
///
/// A category comes as the index of its level, and has a feature for each level: 1 for its own and
/// 0 for the others. A missing or unseen category gives each level its share.
struct InputColumn {
  std::string name = {};
  std::vector<std::string> levels = {};
  std::vector<double> shares = {};
  /// The trusted range: that of the training data, outliers aside, with a small margin.
  double low = 0;
  double high = 0;
  /// The median, or the commonest level.
  double typical = 0;
  double hold_low = 0;
  double hold_high = 0;
  double centre = 0;
  double gain = 0;
  bool warped = false;
  double warp_centre = 0;
  double warp_gain = 1;
  bool flags_missing = false;

  bool is_category() const { return !levels.empty(); }
  bool has_number() const { return !is_category() && gain != 0; }
  Index features() const {
    return is_category() ? std::ssize(levels) : Index{has_number()} + flags_missing;
  }

  /// The derivative of a number's feature: 0 where it is missing or held.
  double slope(double x) const noexcept {
    if (is_nan(x) || x < hold_low || x > hold_high) return 0;
    const double z = (x - centre) * gain;
    return warped ? gain * warp_gain / std::sqrt(1 + z * z) : gain;
  }
};

/// The networks give (value − centre)/scale.
struct TargetColumn {
  std::string name = {};
  double centre = 0;
  double scale = 1;
};

/// One of the values that a classifier's target takes.
struct ClassLabel {
  double value = 0;
  std::string name = {};
};

/// Everything between the user's table and the networks.
struct Encoding {
  std::vector<InputColumn> inputs = {};
  /// A classifier has one target, which is not scaled, and an output for each class.
  std::vector<TargetColumn> targets = {};
  std::vector<ClassLabel> classes = {};
  /// How the user's files spell a missing value, for whatever reads files for this model. They are
  /// saved with it. The model itself knows only NaN.
  std::vector<double> missing_markers = {};
  std::vector<std::string> missing_words = {};

  bool classifies() const { return !classes.empty(); }
  Index outputs() const { return classifies() ? std::ssize(classes) : std::ssize(targets); }

  /// A model whose inputs are all constant still has one feature, which is 0.
  ACCRETE_OUTLINE Index features() const {
    Index count = 0;
    for (const InputColumn& column : inputs) count += column.features();
    return std::max<Index>(count, 1);
  }

  /// The index of a class, or −1. Labels are compared in the precision of the one given.
  template <Real T>
  ACCRETE_OUTLINE Index class_of(T value) const {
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

inline Pack<double> asinh(Pack<double> z) {
  const Pack<double> size = greater(z, 0 - z);
  return log(size + sqrt(mad(z, z, 1))) * z / greater(size, 1e-300);
}

/// `notice(pattern, trust)` hears of whatever is not ordinary.
template <class Notice>
void encode_number(const InputColumn& column, Panel<double> raw, Panel<double> features,
                   Notice notice) {
  using P = Pack<double>;
  if (column.has_number()) {
    map(
        features.row(0),
        [&](P x) {
          const P z = (clamp(x, column.hold_low, column.hold_high) - column.centre) * column.gain;
          return column.warped ? (asinh(z) - column.warp_centre) * column.warp_gain : z;
        },
        raw);
  }
  if (column.flags_missing) map(features.row(features.rows - 1), [] { return 0; });
  find_non_finite<double>(raw, [&](Index, Index p) {
    if (!is_nan(raw(0, p))) return notice(p, Trust::out_of_range);
    notice(p, Trust::imputed);
    if (column.has_number()) features(0, p) = 0;
    if (column.flags_missing) features(features.rows - 1, p) = 1;
  });
}

template <class Notice>
void encode_category(const InputColumn& column, Panel<double> raw, Panel<double> features,
                     Notice notice) {
  map(features, [] { return 0; });
  for (Index p = 0; p < raw.cols; ++p) {
    const double code = raw(0, p);
    if (is_index(code, column.levels.size()) && column.shares[static_cast<std::size_t>(code)] > 0) {
      features(static_cast<Index>(code), p) = 1;
    } else {
      notice(p, is_nan(code) ? Trust::imputed : Trust::unseen_category);
      for (Index k = 0; k < features.rows; ++k)
        features(k, p) = column.shares[static_cast<std::size_t>(k)];
    }
  }
}

/// Calls `notice(pattern)` for each number outside the trusted range.
template <class Notice>
void check_range(const InputColumn& column, Panel<double> raw, Notice notice) {
  using P = Pack<double>;
  P excess = 0;
  const Index whole = raw.cols - raw.cols % P::lanes;
  for (Index p = 0; p < whole; p += P::lanes) {
    const P x = P::load(raw.data + p);
    excess = excess + greater(x - column.high, 0) + greater(column.low - x, 0);
  }
  const double total = excess.sum();
  for (Index p = is_finite(total) && total == 0 ? whole : 0; p < raw.cols; ++p) {
    if ((raw(0, p) < column.low || raw(0, p) > column.high) && !is_nan(raw(0, p))) notice(p);
  }
}

}  // namespace detail

/// Turns a block of raw inputs, a pattern per column, into features. Given `statuses`, it also
/// notes for each pattern the worst thing that it met, and the first input that has it.
ACCRETE_LAZY void encode(const Encoding& encoding, Panel<double> raw, Panel<double> features,
                         Status* statuses = nullptr) noexcept {
  if (statuses != nullptr) std::fill_n(statuses, raw.cols, Status{});
  Index input = 0;
  Index feature = 0;
  const auto notice = [&](Index p, Trust trust) {
    if (statuses != nullptr && trust > statuses[p].trust) statuses[p] = {trust, input};
  };
  for (const InputColumn& column : encoding.inputs) {
    const Panel<double> own = features.slice(feature, column.features());
    if (column.is_category()) {
      detail::encode_category(column, raw.row(input), own, notice);
    } else {
      detail::encode_number(column, raw.row(input), own, notice);
      if (statuses != nullptr)
        detail::check_range(column, raw.row(input),
                            [&](Index p) { notice(p, Trust::out_of_range); });
    }
    feature += own.rows;
    ++input;
  }
  if (feature == 0) map(features, [] { return 0; });
  for (Index p = 0; statuses != nullptr && p < raw.cols; ++p) {
    if (statuses[p].trust != Trust::imputed) continue;
    Index absent = 0;
    while (absent < raw.rows && is_nan(raw(absent, p))) ++absent;
    if (absent == raw.rows) statuses[p] = {Trust::no_input};
  }
}

}  // namespace accrete
