#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "accrete/core/list.hpp"
#include "accrete/fit/prepare/folds.hpp"
#include "accrete/fit/prepare/input_survey.hpp"

namespace accrete::detail {

inline constexpr Index most_classes = 1000;
inline constexpr Index most_features = 4096;

/// One field's values that are not missing, sorted.
ACCRETE_LAZY std::vector<double> sorted_field(const Buffer<double>& sample, Index field) {
  std::vector<double> values;
  for (Index p = 0; p < sample.cols(); ++p) {
    if (!is_nan(sample.view()(field, p))) values.push_back(sample.view()(field, p));
  }
  std::sort(values.begin(), values.end());
  return values;
}

ACCRETE_LAZY std::vector<ClassLabel> find_classes(const RowSource& usable,
                                                  const FitOptions& options) {
  std::vector<double> values;
  for_each_block(usable, [&](Index, Panel<double> block) {
    if (std::ssize(values) > most_classes) return;
    for (Index p = 0; p < block.cols; ++p) values.push_back(block(0, p));
    values = sorted_distinct(std::move(values));
  });
  values = sorted_distinct(usable.team().gather(values));
  require(std::ssize(values) <= most_classes, "the target has more than ", most_classes,
          " distinct values, so it does not hold classes");
  require(values.size() >= 2 || options.start != nullptr,
          "classification needs at least two classes, but every row has the same label");
  std::vector<ClassLabel> classes(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double value = values[k];
    const bool named = !options.class_names.empty();
    require(!named || is_index(value, options.class_names.size()), "the label ", value,
            " is not the index of one of the ", options.class_names.size(), " class_names");
    const bool whole = value == std::floor(value) && std::abs(value) < 1e18;
    classes[k] = {value, named   ? options.class_names[static_cast<std::size_t>(value)]
                         : whole ? concat(std::llround(value))
                                 : concat(value)};
  }
  return classes;
}

struct Encodings {
  Encoding plain;   ///< in which a linear model is linear in the user's numbers
  Encoding warped;  ///< for networks
};

/// `sample` is a fair sample of the usable rows, the same in every process.
ACCRETE_LAZY Encodings learn_encodings(const RowSource& usable, const RowSource& sample,
                                       const FitOptions& options) {
  const Buffer<double> fields = read_all<double>(sample);
  const Index first_input = usable.outputs() + 1;
  List<InputSurvey> surveys(usable.inputs());
  for (Index i = 0; i < usable.inputs(); ++i) {
    const std::vector<std::string> none;
    const auto* levels =
        options.start != nullptr ? &options.start->encoding.inputs.data()[i].levels : &none;
    for (const Category& category : options.categories) {
      if (category.input == i) levels = &category.levels;
    }
    surveys.add(InputColumn{column_name(options.names, i, 'x'), *levels},
                sorted_field(fields, first_input + i));
  }
  auto target_extremes = List<Extremes>::of(usable.outputs());
  for_each_block(usable, [&](Index, Panel<double> block) {
    for (Index i = 0; i < usable.inputs(); ++i) surveys[i].see(block.row(first_input + i));
    for (Index m = 0; m < usable.outputs(); ++m) {
      for (Index p = 0; p < block.cols; ++p) target_extremes[m].add(block(m, p));
    }
  });

  Encodings result{{std::vector<InputColumn>(static_cast<std::size_t>(usable.inputs())),
                    std::vector<TargetColumn>(static_cast<std::size_t>(usable.outputs()))},
                   {}};
  for (Index m = 0; m < usable.outputs(); ++m) {
    Extremes& extremes = target_extremes[m];
    extremes.merge(usable.team());
    std::vector<double> values = sorted_field(fields, m);
    values.front() = extremes.lowest.front();
    values.back() = -extremes.highest.front();
    TargetColumn& target = result.plain.targets.data()[m];
    target.name = column_name(options.target_names, m, 'y');
    require(std::max(-values.front(), values.back()) < 1e300, "target '", target.name,
            "' is too large to scale");
    if (const Spread spread = Spread::of(values); !options.classes) {
      target.centre = spread.mean;
      target.scale = spread.deviation;
    }
  }
  if (options.classes) result.plain.classes = find_classes(usable, options);
  result.warped = Encoding(result.plain);
  for (Index i = 0; i < surveys.size(); ++i) {
    surveys[i].merge(usable.team());
    result.plain.inputs.data()[i] = surveys[i].column(false);
    result.warped.inputs.data()[i] = surveys[i].column(true);
  }
  require(result.plain.features() <= most_features, "the inputs make ", result.plain.features(),
          " features, counting each level of a category, and fit takes at most ", most_features);
  return result;
}

}  // namespace accrete::detail
