// A trainer of your own gets stopping, validation, threads and growth from the library.

#include <accrete/accrete.hpp>
#include <iostream>

/// Resilient backpropagation: each weight has a step of its own, which grows while the
/// gradient keeps its sign and shrinks when that flips.
struct Rprop {
  double first_step = 0.01;

  struct State {
    accrete::Objective& objective;
    Eigen::VectorXd steps;
    Eigen::VectorXd gradient = {};
    Eigen::VectorXd previous = Eigen::VectorXd::Zero(steps.size());

    bool step(accrete::Point& point) {
      if (gradient.size() == 0) objective.gradient(point.weights, gradient);
      for (Eigen::Index k = 0; k < steps.size(); ++k) {
        const double agreement = gradient[k] * previous[k];
        steps[k] *= agreement > 0 ? 1.2 : agreement < 0 ? 0.5 : 1;
        previous[k] = agreement < 0 ? 0 : gradient[k];
        if (previous[k] != 0) point.weights[k] -= std::copysign(steps[k], previous[k]);
      }
      point.cost = objective.gradient(point.weights, gradient);
      return true;
    }
  };

  State start(accrete::Objective& objective) const {
    return {objective, Eigen::VectorXd::Constant(objective.architecture().size(), first_step)};
  }
};
static_assert(accrete::Trainer<Rprop>);

int main() try {
  const auto family = accrete::grow(accrete::problems::fm(), Rprop{}, {.max_hidden = 6});
  for (const auto& size : family) std::cout << size.hidden << " units: MSE " << size.mse << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
