#pragma once

#include <functional>
#include <string>
#include <string_view>

// Text in other encodings than UTF-8.

namespace program {

/// A `TableOptions::decode` for one file, in any encoding that iconv knows.
std::function<std::string(std::string_view&)> decoder_for(const std::string& encoding);

}  // namespace program
