#pragma once

#include <accrete/io/task.hpp>
#include <accrete/model/model.hpp>
#include <accrete/sizing/family.hpp>
#include <accrete/train/report.hpp>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"

// What fit, train and grow found, as text, JSON, CSV or HTML.

namespace program {

/// The weights, and the flash of the exported C.
std::string describe_size(const accrete::ModelParts& parts, bool single_precision);

/// `seconds` are those of the fit, if the model has just been fitted.
void print_model(const Arguments& arguments, const accrete::Model<double>& model,
                 std::optional<double> seconds = {}, const std::string& warning = {});
void print_training(const Arguments& arguments, const accrete::Report& report,
                    std::optional<double> test_mse);
void print_sizes(const Arguments& arguments, const std::vector<accrete::SizeReport>& sizes,
                 accrete::Index best);

void write_history(const Arguments& arguments, const accrete::Report& report);
void write_report(const Arguments& arguments, const accrete::Model<double>& model,
                  const accrete::TableTask& task, const std::string& warning);

}  // namespace program
