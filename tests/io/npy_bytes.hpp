#pragma once

#include <array>
#include <string>

/// The numbers 0 to 5 under a header.
template <class T>
std::string npy_bytes(const std::string& type, const std::string& shape, bool fortran = false,
                      char version = 1) {
  std::string header = "{'descr': '" + type +
                       "', 'fortran_order': " + (fortran ? "True" : "False") +
                       ", 'shape': " + shape + ", }";
  std::string bytes = std::string("\x93NUMPY") + version + std::string(version == 1 ? 3 : 5, '\0');
  header.resize(128 - bytes.size(), ' ');
  bytes[8] = static_cast<char>(header.size());
  const std::array<T, 6> numbers{0, 1, 2, 3, 4, 5};
  return bytes + header + std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers);
}
