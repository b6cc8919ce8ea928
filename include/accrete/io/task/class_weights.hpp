#pragma once

// Class weights as a user types them.

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "accrete/core/function_ref.hpp"
#include "accrete/io/table/column.hpp"

namespace accrete::detail {

/// A weight for each row from its label, which is missing or has a `name`. The text is "balanced",
/// which gives every class the same total, or a list such as "fault=10,worn=3"; other classes
/// get 1.
inline std::vector<double> weights_by_class(const std::string& text, const Vector& labels,
                                            FunctionRef<std::string(double)> name) {
  std::map<double, double> by_label;
  for (const double label : labels) {
    if (!is_nan(label)) ++by_label[label];
  }
  std::vector<std::string> names;
  std::vector<double*> weights;
  for (auto& [label, weight] : by_label) {
    weight = text == "balanced" ? 1 / weight : 1;
    names.push_back(name(label));
    weights.push_back(&weight);
  }
  std::istringstream items(text == "balanced" ? "" : text);
  for (std::string item; std::getline(items, item, ',');) {
    const std::size_t sign = item.rfind('=');
    const double weight =
        sign == npos ? 0 : parse_number(trim(item.substr(sign + 1)), '.').value_or(0);
    require(is_finite(weight) && weight > 0, "class weights are 'balanced', or labels with ",
            "numbers above 0 as in fault=10,worn=3; not ", excerpt(item));
    const std::string label(trim(item.substr(0, sign)));
    const auto place = find_level(names, label);
    require(place.has_value(), "no row has the class ", excerpt(label), ". The classes are ",
            listed(names));
    *weights[*place] = weight;
  }
  std::vector<double> by_row;
  for (const double label : labels) by_row.push_back(is_nan(label) ? 0 : by_label[label]);
  return by_row;
}

}  // namespace accrete::detail
