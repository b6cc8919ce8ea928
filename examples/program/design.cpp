#include <accrete/design/optimise.hpp>
#include <accrete/design/suggest.hpp>
#include <accrete/io/ranges.hpp>
#include <algorithm>
#include <filesystem>

#include "files.hpp"
#include "prediction_writer.hpp"

namespace program {
namespace {

accrete::NamedColumns inputs_of(const accrete::Encoding& encoding) {
  accrete::NamedColumns inputs{"inputs"};
  for (const accrete::InputColumn& column : encoding.inputs) {
    if (column.is_category())
      inputs.categories.push_back({std::ssize(inputs.names), column.levels});
    inputs.names.push_back(column.name);
  }
  return inputs;
}

accrete::Goal goal_of(const DesignArguments& wish, const accrete::NamedColumns& targets) {
  const auto one = [&](const std::string& list, const char* option) {
    const std::vector<accrete::Index> found = targets.select(list, option);
    wording::require(found.size() == 1, option,
                     " takes one target. Put limits on the others with --subject-to");
    return found[0];
  };
  if (!wish.explore.empty()) return accrete::Goal::explore(one(wish.explore, "--explore"));
  if (!wish.maximise.empty()) return accrete::Goal::maximise(one(wish.maximise, "--maximise"));
  return accrete::Goal::minimise(one(wish.minimise, "--minimise"));
}

accrete::DesignOptions design_options(const Arguments& arguments,
                                      const accrete::Encoding& encoding) {
  const DesignArguments& wish = arguments.design;
  const accrete::NamedColumns inputs = inputs_of(encoding);
  const accrete::NamedColumns targets{"targets", output_names(encoding)};
  accrete::DesignOptions options{
      .limits = accrete::parse_ranges(wish.limits, targets, "--subject-to"),
      .ranges = accrete::parse_ranges(wish.ranges, inputs, "--range"),
      .level = arguments.interval.value_or(0.9),
      .seed = arguments.learn.seed};
  for (const accrete::ColumnRange& setting : accrete::parse_settings(wish.fixed, inputs, "--fix"))
    options.ranges.push_back(setting);
  if (wish.reach.empty()) options.goal = goal_of(wish, targets);
  for (const accrete::ColumnRange& aim :
       accrete::parse_settings({wish.reach}, targets, "--reach")) {
    options.goal = accrete::Goal::reach(aim.column, aim.low);
    options.limits.push_back(aim);
  }
  return options;
}

void write_designs(const Arguments& arguments, const accrete::Encoding& encoding,
                   const accrete::TableOf<double>& x, const accrete::Assessment<double>& result) {
  PredictionWriter writer(
      arguments, encoding,
      {inputs_of(encoding).names, result.low.cols() > 0, encoding.classifies()});
  for (accrete::Index p = 0; p < x.rows(); ++p) {
    for (accrete::Index i = 0; i < x.cols(); ++i) {
      const accrete::InputColumn& column = encoding.inputs[i];
      column.is_category() ? writer.text(column.levels[static_cast<std::size_t>(x(p, i))])
                           : writer.number(x(p, i));
    }
    writer.finish_row(result, p);
  }
}

/// The targets that suggest needs: the goal's, and those with limits.
std::vector<std::string> wanted_targets(const DesignArguments& wish) {
  std::vector<std::string> targets = accrete::names_in_ranges(wish.limits, "--subject-to");
  targets.insert(targets.begin(), wish.minimise + wish.maximise + wish.explore);
  return targets;
}

/// Before the first run there may be no file, or only a header. The options then name the columns.
accrete::DataFile read_runs(const Arguments& arguments) {
  const std::string& path = arguments.data.path;
  accrete::TableOptions options = table_options(arguments.data);
  options.allow_no_rows = true;
  const bool is_blank =
      path.empty() || (std::filesystem::is_regular_file(path) && std::filesystem::is_empty(path));
  accrete::DataFile file = is_blank ? accrete::DataFile{.table = {.option_names = flags}}
                                    : accrete::read_data(path, options);
  std::vector<accrete::Column>& columns = file.table.columns;
  const DesignArguments& wish = arguments.design;
  for (const auto& names : {accrete::names_in_ranges(wish.ranges, "--range"),
                            accrete::names_in_ranges(wish.fixed, "--fix"), wanted_targets(wish)}) {
    for (const std::string& name : names) {
      const auto is_it = [&](const accrete::Column& column) { return column.name == name; };
      if (is_blank && std::none_of(columns.begin(), columns.end(), is_it))
        columns.push_back({name});
    }
  }
  // While no run has finished, the targets have no values.
  const std::vector<std::string> targets = wanted_targets(wish);
  for (accrete::Column& column : columns) {
    const bool is_target = std::count(targets.begin(), targets.end(), column.name) > 0;
    if (column.type == accrete::ColumnType::empty && (is_target || file.rows() == 0))
      column = {column.name, accrete::ColumnType::number,
                accrete::Vector::Constant(file.rows(), accrete::missing)};
  }
  return file;
}

}  // namespace

void optimise(const Arguments& arguments) {
  const accrete::Model<double> model = read_model(arguments.model);
  const double level = interval_level(arguments, model);
  const accrete::Optimum design =
      accrete::optimise(model, design_options(arguments, model.encoding()));
  const accrete::TableOf<double> x = design.inputs.transpose();
  write_designs(arguments, model.encoding(), x, model.assess(x, level));
  std::cout.flush();
  if (!design.is_on_edge()) return;
  std::vector<std::string> ends;
  for (const accrete::Index i : design.at_ends) ends.push_back(model.encoding().inputs[i].name);
  warn(wording::concat(
      "This design lies on the edge of the trusted domain, and runs beyond it may hold a better "
      "one.",
      ends.empty() ? "" : " At an end of their data: " + wording::listed(ends) + '.',
      design.at_domain_edge ? " A step further would be far from the data." : ""));
}

void suggest(const Arguments& arguments) {
  accrete::Roles roles = column_roles(arguments);
  roles.targets = wanted_targets(arguments.design);
  const std::string path = arguments.data.path.empty() ? "the design" : arguments.data.path;
  accrete::TableTask task =
      announce(arguments, path,
               reading(path, [&] { return accrete::make_task(read_runs(arguments), roles); }));
  task.options.seed = arguments.learn.seed;
  task.options.threads = arguments.learn.threads;

  const accrete::Encoding encoding = task.columns();
  accrete::Suggestions next =
      accrete::suggest(task.table_of(task.inputs), task.table_of(task.targets),
                       design_options(arguments, encoding), arguments.design.count, task.options);
  for (const std::string& warning : next.warnings) warn(warning);
  if (next.expected.value.rows() == 0) {
    note(arguments, "The runs are too few to learn from, so the new ones fill the space.");
    const accrete::TableOf<double> unknown = accrete::TableOf<double>::Constant(
        next.inputs.rows(), encoding.outputs(), accrete::missing);
    next.expected = {unknown,
                     unknown,
                     unknown,
                     {},
                     std::vector(unknown.rows(), accrete::Status{accrete::Trust::far_from_data}),
                     {}};
  }
  write_designs(arguments, encoding, next.inputs, next.expected);
}

}  // namespace program
