#include <accrete/io/data_file.hpp>
#include <filesystem>
#include <fstream>

#include "files.hpp"
#include "json.hpp"
#include "results.hpp"

namespace program {
namespace {

/// A pipe cannot be read twice, so it is taken for data.
bool holds_model(const std::string& path) {
  char first = 0;
  return std::filesystem::is_regular_file(path) && std::ifstream(path) >> first && first == '{';
}

struct Statistics {
  double mean = accrete::missing;
  double least = accrete::missing;
  double most = accrete::missing;

  explicit Statistics(const accrete::Column& column) {
    if (column.type != accrete::ColumnType::number &&
        column.type != accrete::ColumnType::identifier) {
      return;
    }
    const auto count = static_cast<double>(column.values.size() - column.missing_count);
    for (const double value : column.values) {
      if (accrete::is_nan(value)) continue;
      mean = (accrete::is_nan(mean) ? 0 : mean) + value / count;
      least = std::fmin(least, value);
      most = std::fmax(most, value);
    }
  }
};

void inspect_data(const Arguments& arguments, const accrete::DataFile& file) {
  using wording::rounded;
  Json json{{"rows", file.rows()}, {"columns", Json::array()}, {"notes", file.table.notes}};
  std::vector<std::vector<std::string>> table{
      {"column", "type", "missing", "mean", "min", "max", "levels"}};
  std::vector<std::string> problems;
  const auto add = [&](const accrete::Column& column) {
    const auto [mean, least, most] = Statistics(column);
    const std::string type(type_name(column.type));
    Json entry{{"name", column.name}, {"type", type}, {"missing", column.missing_count},
               {"mean", mean},        {"min", least}, {"max", most}};
    if (!column.levels.empty()) entry["levels"] = column.levels;
    const auto marker = accrete::find_missing_marker(column, arguments.data.real, flags);
    if (const std::string& problem = marker ? marker->message : column.problem; !problem.empty()) {
      entry["problem"] = problems.emplace_back(problem);
    }
    json["columns"].push_back(std::move(entry));
    table.push_back({wording::shortened(column.name, 40), type,
                     std::to_string(column.missing_count), rounded(mean, 6), rounded(least, 6),
                     rounded(most, 6),
                     column.levels.empty() ? "" : std::to_string(column.levels.size())});
  };
  for (accrete::Index c = 0; c < std::ssize(file.table.columns); ++c) file.visit(c, add);

  if (arguments.json) return print_json(json);
  print(wording::counted(file.rows(), "row") + '\n');
  for (const std::string& line : file.table.notes) print("  " + line + '\n');
  print_table(table);
  for (const std::string& problem : problems) print("Note: " + problem + '\n');
}

}  // namespace

void inspect(const Arguments& arguments) {
  const std::string& path = arguments.data.path;
  if (holds_model(path)) return print_model(arguments, read_model(path));
  const accrete::TableOptions options = table_options(arguments.data);
  inspect_data(arguments, reading(path, [&] { return accrete::read_data(path, options); }));
}

}  // namespace program
