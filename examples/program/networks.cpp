#include "networks.hpp"

#include <accrete/accrete.hpp>
#include <accrete/io/to_dataset.hpp>
#include <utility>

#include "console.hpp"
#include "files.hpp"

namespace program {
namespace {

accrete::Roles numeric_roles(const Arguments& arguments) {
  accrete::Roles roles = column_roles(arguments);
  roles.numbers_only = true;
  return roles;
}

accrete::Dataset<double> complete_rows(const Arguments& arguments, const accrete::TableTask& task) {
  accrete::Dataset<double> data = accrete::to_dataset(task);
  if (const accrete::Index lost = task.file.rows() - data.rows(); lost > 0) {
    note(arguments, "  left out " + wording::counted(lost, "row") + " with a missing cell");
  }
  return data;
}

}  // namespace

accrete::AnyTrainer find_trainer(const Arguments& arguments) {
  const std::uint64_t seed = arguments.learn.seed;
  const std::pair<const char*, accrete::AnyTrainer> trainers[] = {
      {"auto", accrete::Automatic{.seed = seed}},
      {"backprop", accrete::Backprop{}},
      {"owo", accrete::Owo{}},
      {"owo-hwo", accrete::OwoHwo{}},
      {"cg", accrete::ConjugateGradient{}},
      {"lbl", accrete::LayerByLayer{}},
      {"lm", accrete::LevenbergMarquardt{}},
      {"bfgs", accrete::Bfgs{}},
      {"lbfgs", accrete::Lbfgs{}},
      {"adam", accrete::Adam{.seed = seed}}};
  std::vector<std::string> names;
  for (const auto& [name, trainer] : trainers) {
    if (name == arguments.network.trainer) return trainer;
    names.emplace_back(name);
  }
  wording::fail("--trainer must be one of ", wording::listed(names), ", not ",
                wording::excerpt(arguments.network.trainer));
}

NetworkData::NetworkData(const Arguments& arguments)
    : arguments_(&arguments),
      task_(read_task(arguments, arguments.data.path, numeric_roles(arguments))),
      train_(complete_rows(arguments, task_)) {
  if (arguments.network.test.empty()) return;
  accrete::Roles roles = numeric_roles(arguments);
  roles.targets = task_.options.target_names;
  roles.inputs = task_.options.names;
  roles.ignore.clear();
  roles.derivatives = false;
  test_task_ = read_task(arguments, arguments.network.test, roles);
  test_ = complete_rows(arguments, test_task_);
  reading(arguments.network.test, [&] { accrete::require_unseen(*test_, train_); });
}

void NetworkData::save(accrete::Model<double> model) const {
  try {
    if (test_) model.recalibrate(test_->x(), test_->y());
  } catch (const accrete::Error& error) {
    // Too few test rows must not cost the network.
    warn(std::string("The model has no intervals: ") + error.what());
  }
  write_model(*arguments_, accrete::with_markers(model, task_.file.markers));
}

}  // namespace program
