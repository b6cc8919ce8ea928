// accrete's entry in the race: the default trainer with its default settings.

#include <accrete/init/make_mlp.hpp>
#include <accrete/trainers/automatic.hpp>
#include <iostream>

#include "problem.hpp"

int main(int argc, char** argv) try {
  const race::Problem problem = race::read_problem(argc, argv);
  const Eigen::Map<const accrete::Matrix> x(problem.x.data(), problem.rows, problem.inputs);
  const Eigen::Map<const accrete::Matrix> y(problem.y.data(), problem.rows, problem.outputs);

  const accrete::Stopwatch clock;
  const auto data = accrete::Dataset<double>::view(x, y);
  auto net =
      accrete::make_mlp<accrete::Tanh>(data, {.hidden = {problem.hidden}, .bypass = false},
                                       accrete::NetControl{.seed = problem.seed, .threads = 1});
  const double set_up = clock.seconds();
  const accrete::Report report =
      accrete::train(net, data, {.max_seconds = problem.seconds, .threads = 1});

  // No error is claimed that the returned network does not have.
  std::cout.precision(9);
  for (const accrete::Progress& step : report.history) {
    std::cout << set_up + step.seconds << ' ' << std::max(step.mse, report.mse) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
