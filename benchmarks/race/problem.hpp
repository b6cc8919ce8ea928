// The command line and the data file that every compiled contestant of the race reads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace race {

struct Problem {
  std::ptrdiff_t rows = 0;
  std::ptrdiff_t inputs = 0;
  std::ptrdiff_t outputs = 0;
  std::vector<double> x;  // rows by inputs, row-major, standardised
  std::vector<double> y;  // rows by outputs, likewise
  std::ptrdiff_t hidden = 0;
  double seconds = 0;
  std::uint64_t seed = 0;
};

// The file holds three int64 (rows, inputs, outputs), then x, then y.
inline Problem read_data(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const auto read = [&](auto& values) {
    const auto bytes = static_cast<std::streamsize>(values.size() * sizeof(values[0]));
    if (!file.read(reinterpret_cast<char*>(values.data()), bytes)) {
      throw std::runtime_error("cannot read " + path);
    }
  };
  std::array<std::int64_t, 3> shape{};
  read(shape);
  const auto [rows, inputs, outputs] = shape;
  // In floating point, so that the header of some other kind of file cannot overflow.
  const double numbers =
      static_cast<double>(rows) * (static_cast<double>(inputs) + static_cast<double>(outputs));
  if (rows < 1 || inputs < 1 || outputs < 1 ||
      sizeof(shape) + numbers * sizeof(double) != std::filesystem::file_size(path)) {
    throw std::runtime_error("the size of " + path + " does not match its header");
  }
  Problem problem;
  problem.rows = rows;
  problem.inputs = inputs;
  problem.outputs = outputs;
  problem.x.resize(rows * inputs);
  problem.y.resize(rows * outputs);
  read(problem.x);
  read(problem.y);
  return problem;
}

// Reads `DATA.bin HIDDEN SECONDS SEED`, which follow argv[0]. Throws on anything else.
inline Problem read_problem(int argc, const char* const* argv) {
  if (argc != 5) throw std::invalid_argument("expected DATA.bin HIDDEN SECONDS SEED");
  Problem problem = read_data(argv[1]);
  problem.hidden = std::stol(argv[2]);
  problem.seconds = std::stod(argv[3]);
  problem.seed = std::stoull(argv[4]);
  if (problem.hidden < 1 || !(problem.seconds > 0)) {
    throw std::invalid_argument("HIDDEN and SECONDS must be positive");
  }
  return problem;
}

}  // namespace race
