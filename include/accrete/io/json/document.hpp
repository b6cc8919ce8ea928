#pragma once

// What surrounds the content of every model file: its format, version, kind and checksum.

#include <bit>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <map>
#include <string>
#include <string_view>
#include <system_error>

#include "accrete/core/finite.hpp"
#include "accrete/io/json/migrations.hpp"
#include "accrete/io/text.hpp"

namespace accrete {

inline constexpr int model_file_version = 2;

namespace detail {

/// 64-bit FNV-1a over the values in a JSON tree. It is blind to what formatters change: white
/// space, escapes, the order of keys and the spelling of numbers.
class Checksum {
 public:
  static std::string of(const Json& json) {
    Checksum sum;
    sum.add_value(json);
    return concat(&std::hex, std::setfill('0'), std::setw(16), sum.state_);
  }

 private:
  void add_byte(char byte) { state_ = (state_ ^ static_cast<unsigned char>(byte)) * 0x100000001B3; }

  void add_word(char tag, std::uint64_t word) {
    add_byte(tag);
    for (int shift = 0; shift < 64; shift += 8) add_byte(static_cast<char>(word >> shift));
  }

  void add_text(std::string_view text) {
    add_word('s', text.size());
    for (const char byte : text) add_byte(byte);
  }

  void add_value(const Json& json) {
    if (json.is_number()) {
      const auto number = json.get<double>();
      add_word('d', magnitude_bits(number) == 0 ? 0 : std::bit_cast<std::uint64_t>(number));
    } else if (json.is_string()) {
      add_text(json.get_ref<const std::string&>());
    } else if (json.is_array()) {
      add_word('a', json.size());
      for (const Json& item : json) add_value(item);
    } else if (json.is_object()) {
      add_word('o', json.size());
      std::map<std::string_view, const Json*> sorted;
      for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) sorted[key] = &item;
      for (const auto& [key, item] : sorted) {
        add_text(key);
        add_value(*item);
      }
    } else {
      add_byte(json.is_null() ? 'n' : json.get<bool>() ? 't' : 'f');
    }
  }

  std::uint64_t state_ = 0xCBF29CE484222325;
};

/// `kind` is "model" or "mlp". Never gives a text that is too large to be read back.
inline std::string seal(std::string_view kind, Json content) {
  Json document{{"format", "accrete"},
                {"version", model_file_version},
                {"kind", kind},
                {"checksum", Checksum::of(content)}};
  document["content"] = std::move(content);
  std::string text = document.dump(1) + '\n';
  JsonLimits::check(text);
  return text;
}

/// The content of a document of this kind, brought up to the latest version.
inline Json unseal(std::string_view kind, std::string_view text) {
  JsonLimits::check(text);
  Json document = Json::parse(text);
  require(document.is_object() && document["format"] == "accrete",
          "the file is not an accrete model");
  const Json version = document["version"];
  require(version.is_number() && version >= 1 && version == std::floor(version.get<double>()),
          "the file is damaged: it has no valid version");
  require(version <= model_file_version, "the file has format version ", version.dump(),
          " and needs a newer accrete; this one reads up to version ", model_file_version);
  const Json& found = document["kind"];
  require(found == "model" || found == "mlp", "the file is damaged: it has no valid kind");
  require(found == kind, found == "mlp" ? "the file holds a bare network: open it with load_mlp"
                                        : "the file holds a whole model: open it with load_model");
  Json content = std::move(document["content"]);
  require(document["checksum"] == Checksum::of(content),
          "the file is damaged or has been altered: its checksum does not match");
  static_assert(std::size(migrations) == model_file_version - 1);
  for (int from = version.get<int>(); from < model_file_version; ++from)
    migrations[from - 1](kind, content);
  return content;
}

/// Gives `parse` the text of a file or a pipe, and puts the path in front of its complaints.
template <class Parse>
auto parse_file(const std::filesystem::path& path, const Parse& parse) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::string piece(1 << 16, '\0');
  while (file && text.size() <= most_file_bytes) {
    file.read(piece.data(), std::ssize(piece));
    text.append(piece, 0, static_cast<std::size_t>(file.gcount()));
  }
  if (!file && !file.eof())
    fail("cannot read ", path, ": ", std::generic_category().message(errno));
  try {
    return parse(text);
  } catch (const Error& error) {
    fail("cannot load ", path, ": ", error.what());
  }
}

}  // namespace detail
}  // namespace accrete
