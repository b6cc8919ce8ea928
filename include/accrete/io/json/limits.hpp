#pragma once

// Bounds on the size and the nesting of JSON, checked before a tree is built.

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "accrete/core/error.hpp"

namespace accrete::detail {

using Json = nlohmann::ordered_json;

inline constexpr std::size_t most_file_bytes = std::size_t{256} << 20;

/// Reads JSON without keeping it, and throws at whatever would make building its tree take too
/// much memory, time or stack.
class JsonLimits {
 public:
  static constexpr std::size_t most_depth = 16;
  static constexpr std::size_t most_keys = 64;  ///< in one object
  static constexpr std::size_t most_numbers = std::size_t{1} << 24;
  static constexpr std::size_t most_others = std::size_t{1} << 21;  ///< strings, arrays, objects

  static void check(std::string_view text) {
    require(text.size() <= most_file_bytes, "the file is larger than ", most_file_bytes >> 20,
            " MiB, the limit for a model");
    JsonLimits limits(text.size());
    Json::sax_parse(text, &limits);
  }

  bool null() { return count(numbers_, most_numbers); }
  bool boolean(bool) { return null(); }
  bool number_integer(Json::number_integer_t) { return null(); }
  bool number_unsigned(Json::number_unsigned_t) { return null(); }
  bool number_float(double, const std::string&) { return null(); }
  bool string(const std::string&) { return count(others_, most_others); }
  bool binary(const Json::binary_t&) { return count(others_, most_others); }
  bool key(const std::string&) { return count(keys_.back(), most_keys); }

  bool start_array(std::size_t) {
    require(keys_.size() < most_depth, "the file is nested too deeply to be a model");
    keys_.push_back(0);
    return count(others_, most_others);
  }
  bool end_array() {
    keys_.pop_back();
    return true;
  }
  bool start_object(std::size_t size) { return start_array(size); }
  bool end_object() { return end_array(); }

  bool parse_error(std::size_t position, const std::string&, const Json::exception&) const {
    require(position <= size_, "the file is cut short after ", size_, " bytes");
    fail("the file is damaged or is not a model: it is not JSON at byte ", position);
  }

 private:
  explicit JsonLimits(std::size_t size) : size_(size) {}

  static bool count(std::size_t& seen, std::size_t most) {
    require(++seen <= most, "the file has too many entries to be a model");
    return true;
  }

  std::size_t size_;
  std::size_t numbers_ = 0;
  std::size_t others_ = 0;
  std::vector<std::size_t> keys_;  ///< seen so far at each open level
};

}  // namespace accrete::detail
