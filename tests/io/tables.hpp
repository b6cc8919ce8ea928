#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "accrete/io/table.hpp"

using Texts = std::vector<std::string>;
using Numbers = std::vector<double>;

/// Stands for a missing number in `numbers_of`, since NaN equals nothing.
inline constexpr double gap = -12345;

inline accrete::Table table_of(const std::string& text, const accrete::TableOptions& options = {}) {
  std::istringstream input(text);
  return accrete::read_table(input, options);
}

inline Numbers numbers_of(const accrete::Table& table, const std::string& name) {
  Numbers numbers;
  for (const double x : table.use(name).values) numbers.push_back(accrete::is_nan(x) ? gap : x);
  return numbers;
}

inline std::string notes_of(const accrete::Table& table) {
  std::string all;
  for (const std::string& note : table.notes) all += note + '\n';
  return all;
}

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

/// A file that lasts as long as this object.
struct TemporaryFile {
  explicit TemporaryFile(const std::string& bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }

  std::filesystem::path path = std::filesystem::temp_directory_path() /
                               ("accrete-" + std::to_string(std::random_device{}()));
};
