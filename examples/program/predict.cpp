#include <accrete/io/csv_writer.hpp>
#include <accrete/io/model_reader.hpp>
#include <iostream>
#include <map>
#include <set>

#include "console.hpp"
#include "files.hpp"

namespace program {
namespace {

/// No two are alike. A target keeps its name, and what the model adds comes before what is kept.
std::vector<std::string> column_names(const Arguments& arguments, const accrete::Encoding& encoding,
                                      std::vector<std::string> kept) {
  std::set<std::string> taken;
  for (const accrete::TargetColumn& target : encoding.targets) taken.insert(target.name);
  const auto unique = [&](const std::string& wanted) {
    std::string name = wanted;
    for (int copy = 2; !taken.insert(name).second; ++copy)
      name = wanted + '_' + std::to_string(copy);
    if (name != wanted) note(arguments, "A second column " + wanted + " is named " + name);
    return name;
  };
  std::vector<std::string> own;
  for (const accrete::TargetColumn& target : encoding.targets) {
    own.push_back(target.name);
    if (arguments.interval)
      own.insert(own.end(), {unique(target.name + "_low"), unique(target.name + "_high")});
  }
  for (const accrete::ClassLabel& label : encoding.classes) {
    if (arguments.probabilities) own.push_back(unique("p_" + label.name));
  }
  own.push_back(unique("status"));
  for (std::string& name : kept) name = unique(name);
  kept.insert(kept.end(), own.begin(), own.end());
  return kept;
}

/// Writes the kept cells; each target and its interval, or the class and its rivals; the status.
class PredictionWriter {
 public:
  PredictionWriter(const Arguments& arguments, const accrete::Model<double>& model,
                   const std::vector<std::string>& kept)
      : arguments_(&arguments), model_(&model), kept_(std::ssize(kept)) {
    for (const std::string& name : column_names(arguments, model.encoding(), kept)) text(name);
    csv_.end_row();
  }

  void write(const accrete::ModelBlock& block, const accrete::Assessment<double>& result) {
    const accrete::Encoding& encoding = model_->encoding();
    for (accrete::Index p = 0; p < result.value.rows(); ++p) {
      for (accrete::Index c = 0; c < kept_; ++c) text(block.kept.data()[p * kept_ + c]);
      for (accrete::Index m = 0; m < result.value.cols(); ++m) {
        if (const accrete::Index label = encoding.class_of(result.value(p, m)); label >= 0) {
          text(encoding.classes.data()[label].name);
        } else {
          csv_.cell(result.value(p, m));
        }
        if (arguments_->interval) csv_.cell(result.low(p, m)).cell(result.high(p, m));
      }
      if (arguments_->probabilities) csv_.cells(result.probabilities.row(p));
      text(model_->describe(result.status.data()[p]));
      csv_.end_row();
    }
  }

 private:
  void text(const std::string& cell) {
    csv_.cell(is_on_terminal_ ? wording::printable(cell) : cell);
  }

  const Arguments* arguments_;
  const accrete::Model<double>* model_;
  accrete::Index kept_;
  accrete::CsvWriter csv_{std::cout};
  bool is_on_terminal_ = output_is_terminal();
};

}  // namespace

void predict(const Arguments& arguments) {
  const accrete::Model<double> model = read_model(arguments.model);
  const double level = interval_level(arguments, model);
  wording::require(!arguments.probabilities || model.encoding().classifies(),
                   "only a classifier has --probabilities. For numbers, use --interval 0.9");
  const accrete::TableOptions options = table_options(arguments.data);
  const std::string& path = arguments.data.path;
  accrete::ModelReader reader =
      reading(path, [&] { return accrete::ModelReader(path, model.encoding(), options); });
  PredictionWriter writer(arguments, model, reader.keep(arguments.keep));

  std::map<accrete::Trust, accrete::Index> counts;
  for (accrete::ModelBlock block; reading(path, [&] { return reader.next(block); });) {
    const accrete::Assessment<double> result = model.assess(block.inputs, level);
    writer.write(block, result);
    for (const accrete::Status& status : result.status) ++counts[status.trust];
  }
  std::string tally;
  for (const auto& [trust, count] : counts) {
    tally += wording::concat(tally.empty() ? "" : ", ", count, ' ', name_of(trust));
  }
  std::cout.flush();
  note(arguments, "Rows by status: " + (tally.empty() ? "none" : tally));
}

}  // namespace program
