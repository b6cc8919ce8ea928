#include <accrete/data/problems.hpp>
#include <accrete/sizing/grow.hpp>

#include "console.hpp"
#include "files.hpp"
#include "networks.hpp"
#include "results.hpp"

namespace program {
namespace {

template <accrete::Activation Unit>
accrete::Family<double, Unit> grow_with_progress(
    const Arguments& arguments, const accrete::Dataset<double>& data,
    const std::optional<accrete::Dataset<double>>& test, const accrete::AnyTrainer& trainer) {
  const NetworkArguments& wish = arguments.network;
  accrete::GrowOptions options{
      .max_hidden = wish.max_hidden,
      .first = std::max<accrete::Index>(1, std::min(wish.step, wish.max_hidden)),
      .step = wish.step,
      .bypass = !wish.no_bypass,
      .last_iterations = wish.last_iterations};
  if (test) options.validation = *test;
  if (wish.iterations) options.train.max_iterations = wish.iterations;
  options.train.threads = arguments.learn.threads;

  ProgressBar bar(arguments);
  const accrete::Stopwatch clock;
  double done = 0;
  options.callback = [&](const accrete::SizeReport& size) {
    done = static_cast<double>(size.hidden) / static_cast<double>(wish.max_hidden);
    return accrete::Verdict::proceed;
  };
  options.train.callback = [&](const accrete::Progress&) {
    const bool is_late = clock.seconds() > arguments.learn.seconds.value_or(accrete::huge);
    return is_late ? accrete::Verdict::stop : bar.update(done);
  };
  return accrete::grow<Unit>(
      data, trainer, options,
      accrete::NetControl{.seed = arguments.learn.seed, .threads = arguments.learn.threads});
}

}  // namespace

void grow(const Arguments& arguments) {
  check_outputs(arguments);
  const accrete::AnyTrainer trainer = find_trainer(arguments);
  with_activation(arguments, [&]<class Unit>(Unit) {
    const NetworkData data(arguments);
    const auto family = grow_with_progress<Unit>(arguments, data.train(), data.test(), trainer);
    data.save(family.best().net);
    print_sizes(arguments, {family.begin(), family.end()}, family.best().hidden);
  });
}

void demo(const Arguments& arguments) {
  note(arguments, "Growing a network that demodulates an FM signal from five samples, with 1024");
  note(arguments, "rows to train on and 1024 to test. For your own data, see --help.");
  const auto family = grow_with_progress<accrete::Tanh>(
      arguments, accrete::problems::fm(), accrete::problems::fm(1024), find_trainer(arguments));
  print_sizes(arguments, {family.begin(), family.end()}, family.best().hidden);
}

}  // namespace program
