#pragma once

#include <nlohmann/json.hpp>

#include "console.hpp"

namespace program {

/// Keys stay in the order in which they were set, and NaN is written as null.
using Json = nlohmann::ordered_json;

inline void print_json(const Json& json) { print(json.dump(2, ' ', true) + '\n'); }

}  // namespace program
