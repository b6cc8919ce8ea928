#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/model/folds.hpp"
#include "accrete/model/input_survey.hpp"

namespace accrete::detail {

inline constexpr Index most_classes = 1000;
inline constexpr Index most_features = 4096;

/// One field's values that are not missing, sorted.
inline std::vector<double> sorted_field(const Buffer<double>& sample, Index field) {
  std::vector<double> values(sample.view()[field], sample.view()[field] + sample.cols());
  std::erase_if(values, is_nan);
  std::sort(values.begin(), values.end());
  return values;
}

inline std::vector<ClassLabel> find_classes(const RowSource& usable, const FitOptions& options) {
  std::vector<double> values;
  for_each_block(usable, [&](Index, Panel<double> block) {
    if (std::ssize(values) > most_classes) return;
    values.insert(values.end(), block[0], block[0] + block.cols);
    values = sorted_distinct(std::move(values));
  });
  values = sorted_distinct(usable.team().gather(values));
  require(std::ssize(values) <= most_classes, "the target has more than ", most_classes,
          " distinct values, so it does not hold classes");
  require(values.size() >= 2 || options.start != nullptr,
          "classification needs at least two classes, but every row has the same label");
  std::vector<ClassLabel> classes;
  for (const double value : values) {
    const bool named = !options.class_names.empty();
    require(!named || is_index(value, options.class_names.size()), "the label ", value,
            " is not the index of one of the ", options.class_names.size(), " class_names");
    const bool whole = value == std::floor(value) && std::abs(value) < 1e18;
    classes.push_back({value, named   ? options.class_names[static_cast<std::size_t>(value)]
                              : whole ? concat(std::llround(value))
                                      : concat(value)});
  }
  return classes;
}

struct Encodings {
  Encoding plain;   ///< in which a linear model is linear in the user's numbers
  Encoding warped;  ///< for networks
};

/// `sample` is a fair sample of the usable rows, the same in every process.
inline Encodings learn_encodings(const RowSource& usable, const RowSource& sample,
                                 const FitOptions& options) {
  const Buffer<double> fields = read_all<double>(sample);
  const Index first_input = usable.outputs() + 1;
  std::vector<InputSurvey> surveys;
  for (Index i = 0; i < usable.inputs(); ++i) {
    InputColumn column{.name = column_name(options.names, i, 'x')};
    if (options.start != nullptr) column.levels = options.start->encoding.inputs.data()[i].levels;
    for (const Category& category : options.categories) {
      if (category.input == i) column.levels = category.levels;
    }
    surveys.emplace_back(std::move(column), sorted_field(fields, first_input + i));
  }
  std::vector<Extremes> target_extremes(static_cast<std::size_t>(usable.outputs()));
  for_each_block(usable, [&](Index, Panel<double> block) {
    for (Index i = 0; i < usable.inputs(); ++i) surveys.data()[i].see(block.row(first_input + i));
    for (Index m = 0; m < usable.outputs(); ++m) {
      for (Index p = 0; p < block.cols; ++p) target_extremes.data()[m].add(block(m, p));
    }
  });

  Encodings result;
  for (Index m = 0; m < usable.outputs(); ++m) {
    Extremes& extremes = target_extremes.data()[m];
    extremes.merge(usable.team());
    std::vector<double> values = sorted_field(fields, m);
    values.front() = extremes.lowest.front();
    values.back() = -extremes.highest.front();
    TargetColumn target{column_name(options.target_names, m, 'y')};
    require(std::max(-values.front(), values.back()) < 1e300, "target '", target.name,
            "' is too large to scale");
    if (const Spread spread = Spread::of(values); !options.classes)
      target = {target.name, spread.mean, spread.deviation};
    result.plain.targets.push_back(std::move(target));
  }
  if (options.classes) result.plain.classes = find_classes(usable, options);
  result.warped = result.plain;
  for (InputSurvey& survey : surveys) {
    survey.merge(usable.team());
    result.plain.inputs.push_back(survey.column(false));
    result.warped.inputs.push_back(survey.column(true));
  }
  require(result.plain.features() <= most_features, "the inputs make ", result.plain.features(),
          " features, counting each level of a category, and fit takes at most ", most_features);
  return result;
}

}  // namespace accrete::detail
