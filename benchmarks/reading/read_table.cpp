// Reads a table and prints the seconds it took, its cells and their sum, for `run` to compare.

#include <chrono>
#include <exception>
#include <iostream>

#include "accrete/io/table.hpp"

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: read_table FILE\n";
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  const accrete::Table table = accrete::read_table(argv[1]);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  accrete::Index cells = 0;
  double sum = 0;
  for (const accrete::Column& column : table.columns) {
    cells += column.values.size();
    sum += column.values.sum();
  }
  std::cout.precision(17);
  std::cout << elapsed.count() << ' ' << cells << ' ' << sum << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
