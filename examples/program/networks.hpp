#pragma once

#include <accrete/core/stopwatch.hpp>
#include <accrete/fit/to_model.hpp>
#include <accrete/io/task.hpp>
#include <accrete/train/trainer.hpp>
#include <optional>

#include "commands.hpp"

// What train and grow share.

namespace program {

accrete::AnyTrainer find_trainer(const Arguments& arguments);

/// Calls `use` with the activation that the arguments name.
template <class Use>
void with_activation(const Arguments& arguments, Use use) {
  const std::string_view name = accrete::find_activation(arguments.network.activation).name;
  const auto offer = [&]<class... Unit>(Unit... unit) {
    ((name == Unit::name ? use(unit) : void()), ...);
  };
  offer(accrete::Tanh{}, accrete::Logistic{}, accrete::Bipolar{}, accrete::Squareplus{});
}

/// The rows to train on and those of --test, in the files' own units.
class NetworkData {
 public:
  explicit NetworkData(const Arguments& arguments);

  const accrete::Dataset<double>& train() const { return train_; }
  const std::optional<accrete::Dataset<double>>& test() const { return test_; }

  /// What it took to turn the table in memory into `train()`.
  double set_up_seconds() const { return set_up_seconds_; }

  /// Saves a network as a model, if there is an output.
  template <accrete::Activation Unit>
  void save(const accrete::Mlp<double, Unit>& net) const {
    if (arguments_->output.empty()) return;
    save(accrete::to_model(net, train_, task_.options.names, task_.options.target_names));
  }

 private:
  void save(accrete::Model<double> model) const;

  const Arguments* arguments_;
  accrete::TableTask task_;
  accrete::Stopwatch clock_;
  accrete::Dataset<double> train_;
  double set_up_seconds_ = clock_.seconds();
  accrete::TableTask test_task_;
  std::optional<accrete::Dataset<double>> test_;
};

}  // namespace program
