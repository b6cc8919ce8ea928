#include <accrete/init/make_mlp.hpp>
#include <accrete/objective/errors.hpp>
#include <accrete/train/train.hpp>

#include "console.hpp"
#include "files.hpp"
#include "networks.hpp"
#include "results.hpp"

namespace program {
namespace {

/// The report's seconds start at `set_up`.
template <class Net>
accrete::Report train_with_progress(const Arguments& arguments, Net& net,
                                    const accrete::Dataset<double>& data,
                                    const accrete::AnyTrainer& trainer, double set_up) {
  accrete::TrainOptions options{.max_iterations = arguments.network.iterations,
                                .max_seconds = arguments.learn.seconds.value_or(accrete::huge),
                                .threads = arguments.learn.threads,
                                .keep_history = !arguments.network.history.empty()};
  ProgressBar bar(arguments);
  options.callback = [&, limit = options.iteration_limit()](const accrete::Progress& progress) {
    return bar.update(static_cast<double>(progress.iteration) / (static_cast<double>(limit) + 1));
  };
  accrete::Report report = accrete::train(net, data, trainer, options);
  report.seconds += set_up;
  for (accrete::Progress& step : report.history) step.seconds += set_up;
  return report;
}

}  // namespace

void train(const Arguments& arguments) {
  check_outputs(arguments);
  const accrete::AnyTrainer trainer = find_trainer(arguments);
  with_activation(arguments, [&]<class Unit>(Unit) {
    const NetworkData data(arguments);
    const accrete::Stopwatch clock;
    auto net = accrete::make_mlp<Unit>(
        data.train(), {.hidden = arguments.network.hidden, .bypass = !arguments.network.no_bypass},
        accrete::NetControl{.seed = arguments.learn.seed, .threads = arguments.learn.threads});
    const accrete::Report report = train_with_progress(arguments, net, data.train(), trainer,
                                                       data.set_up_seconds() + clock.seconds());

    data.save(net);
    if (!arguments.network.history.empty()) write_history(arguments, report);
    std::optional<double> test_mse;
    if (data.test()) test_mse = accrete::mse(net, *data.test(), arguments.learn.threads);
    print_training(arguments, report, test_mse);
  });
}

}  // namespace program
