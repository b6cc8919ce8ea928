#pragma once

// What the columns hold, and the features that they can give to networks.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/fit/prepare/input_survey.hpp"
#include "accrete/fit/prepare/target_survey.hpp"

namespace accrete::detail {

inline constexpr Index most_classes = 1000;
inline constexpr Index most_features = 4096;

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

/// `sample` is a fair sample of the usable rows, the same in every process.
inline std::vector<InputFacts> survey_inputs(const RowSource& usable, const RowSource& sample,
                                             const Encoding& declared) {
  const Buffer<double> fields = read_all<double>(sample);
  const Index first_input = usable.outputs() + 1;
  std::vector<InputSurvey> surveys;
  for (Index i = 0; i < usable.inputs(); ++i)
    surveys.emplace_back(declared.inputs[i], sorted_values(fields.view().row(first_input + i)));
  for_each_block(usable, [&](Index, Panel<double> block) {
    for (Index i = 0; i < usable.inputs(); ++i) surveys[i].see(block.row(first_input + i));
  });
  std::vector<InputFacts> facts;
  facts.reserve(surveys.size());
  for (InputSurvey& survey : surveys) facts.push_back(std::move(survey).finish(usable.team()));
  return facts;
}

/// Which of `InputScales` the numbers go through. Under `logs`, those that have none are `tamed`.
enum class InputScale { whole, held, tamed, logs };

/// One feature for each number that varies, or two if it is periodic.
inline std::vector<Feature> number_features(const std::vector<InputFacts>& inputs,
                                            InputScale scale) {
  std::vector<Feature> features;
  for (Index i = 0; i < std::ssize(inputs); ++i) {
    if (!inputs[i].scales) continue;
    const InputScales& maps = *inputs[i].scales;
    for (const ScalarMap& map : maps.around) features.push_back({.input = i, .map = map});
    if (!maps.around.empty()) continue;
    const ScalarMap choices[] = {maps.whole, maps.held, maps.tamed, maps.log.value_or(maps.tamed)};
    features.push_back({.input = i, .map = choices[static_cast<int>(scale)]});
  }
  return features;
}

/// The numbers, then an indicator for each level of a category and for each number with gaps.
inline std::vector<Feature> all_features(const std::vector<InputFacts>& inputs, InputScale scale) {
  std::vector<Feature> features = number_features(inputs, scale);
  for (Index i = 0; i < std::ssize(inputs); ++i) {
    const InputColumn& column = inputs[i].column;
    for (Index k = 0; k < std::ssize(column.levels); ++k)
      features.push_back({i, Feature::Kind::level, k});
    if (inputs[i].has_missing && !column.is_category())
      features.push_back({i, Feature::Kind::absence});
  }
  require(std::ssize(features) <= most_features, "the inputs make ", features.size(),
          " features, counting each level of a category, and fit takes at most ", most_features);
  if (features.empty()) features.push_back(Feature::nothing());
  return features;
}

/// The declared columns, with what the surveys found.
inline Encoding encoding_of(Encoding columns, const std::vector<InputFacts>& inputs,
                            const std::vector<TargetFacts>& targets, bool classes = false) {
  for (std::size_t i = 0; i < inputs.size(); ++i) columns.inputs[i] = inputs[i].column;
  for (std::size_t m = 0; m < targets.size(); ++m)
    columns.targets[m].deviation = classes ? 1 : targets[m].deviation;
  return columns;
}

}  // namespace accrete::detail
