#pragma once

#include <accrete/io/csv_writer.hpp>
#include <accrete/model/model.hpp>
#include <iostream>
#include <string>
#include <vector>

#include "console.hpp"

namespace program {

/// Writes CSV to standard output. A row has some leading cells; each target and its interval, or
/// the class and its rivals; the derivatives; and the status.
class PredictionWriter {
 public:
  struct Columns {
    std::vector<std::string> leading = {};
    bool intervals = false;
    bool probabilities = false;
    bool jacobian = false;
  };

  /// Writes the header. The encoding is borrowed.
  PredictionWriter(const Arguments& arguments, const accrete::Encoding& encoding, Columns columns);

  /// For the leading cells.
  void text(const std::string& cell);
  void number(double cell) { csv_.cell(cell); }

  /// Writes the rest of the row from row p of a result. The Jacobian has a row for each output.
  void finish_row(const accrete::Assessment<double>& result, accrete::Index p,
                  const accrete::TableOf<double>& jacobian = {});

 private:
  const accrete::Encoding* encoding_;
  Columns columns_;
  accrete::CsvWriter csv_{std::cout};
  bool is_on_terminal_ = output_is_terminal();
};

/// The targets, or p_LABEL for each class.
std::vector<std::string> output_names(const accrete::Encoding& encoding);

}  // namespace program
