#include <accrete/io/export_c.hpp>
#include <accrete/io/export_onnx.hpp>
#include <filesystem>

#include "console.hpp"
#include "files.hpp"
#include "results.hpp"

namespace program {

void export_model(const Arguments& arguments) {
  const std::filesystem::path output = arguments.output;
  const bool is_c = output.extension() == ".h" || output.extension() == ".c";
  wording::require(is_c || output.extension() == ".onnx",
                   "the output's name must end in .h or .c for C or in .onnx, not ", output);
  wording::require(is_c || !arguments.external, "--external is for C");
  check_outputs(arguments);
  const accrete::Model<double> model = read_model(arguments.model);
  const double level = interval_level(arguments, model);
  const bool single = arguments.single_precision;
  const std::string name =
      arguments.name.empty() ? accrete::c_name(output.stem().string()) : arguments.name;
  write_text(
      arguments.output,
      is_c ? accrete::export_c(model.parts(), {.name = name,
                                               .single_precision = single,
                                               .level = level,
                                               .tolerance = arguments.tolerance,
                                               .external_linkage = arguments.external ||
                                                                   output.extension() == ".c"})
           : accrete::export_onnx(
                 model.parts(),
                 {.single_precision = single, .level = level, .tolerance = arguments.tolerance}));
  note(arguments, "Saved " + arguments.output);
  if (is_c) note(arguments, describe_size(model.parts(), single));
}

}  // namespace program
