// A model stands in for a slow simulator, and an optimiser looks for its minimum. The inputs depend
// on each other, so most of their box holds no data, and there the model's answers mean nothing.

#include <accrete/accrete.hpp>
#include <algorithm>
#include <cmath>
#include <iostream>

namespace {

/// A house's width, height, wall area and roof area. The first two determine the others.
using Design = Eigen::Vector4d;
constexpr double volume = 600;

Design house(double width, double height) {
  const double roof = volume / height;
  return {width, height, 2 * (width + roof / width) * height, roof};
}

/// The wind takes more from a tall house.
double simulate_heat_loss(const Design& design) {
  return (0.2 + 0.003 * design[1] * design[1]) * design[2] + 0.4 * design[3];
}

/// Gradient descent within the box of the data. With `penalty` above 0, it is also pushed back
/// towards the data, and only a design that the model trusts can be the answer.
Design minimise(const accrete::Model<double>& model, const Eigen::MatrixXd& data, double penalty) {
  const Design low = data.colwise().minCoeff();
  const Design high = data.colwise().maxCoeff();
  accrete::Evaluator<double> evaluate = model.evaluator();
  Design design = data.row(0);
  Design best = design;
  double least = accrete::huge;
  for (int step = 0; step < 20'000; ++step) {
    const accrete::Prediction<double>& here = evaluate(design.data());
    if (here.value[0] < least && (penalty == 0 || here.status.ok())) {
      least = here.value[0];
      best = design;
    }
    const Design gradient = here.jacobian.row(0).transpose() +
                            penalty * std::max(0.0, here.distance - 0.9) * here.distance_gradient;
    const Design direction = gradient.cwiseProduct(high - low).normalized();
    design = (design - 5e-4 * direction.cwiseProduct(high - low)).cwiseMax(low).cwiseMin(high);
  }
  return best;
}

void show(const char* title, const accrete::Model<double>& model, const Design& design) {
  const accrete::Prediction<double> promise = model.explain(design);
  std::cout << title << ": width " << design[0] << ", height " << design[1]
            << "\n  the model promises " << promise.value[0] << ", with status "
            << model.describe(promise.status) << "\n  built, that house loses "
            << simulate_heat_loss(house(design[0], design[1])) << '\n';
}

}  // namespace

int main() try {
  accrete::Random random(1);
  Eigen::MatrixXd designs(1000, 4);
  Eigen::VectorXd losses(designs.rows());
  for (Eigen::Index p = 0; p < designs.rows(); ++p) {
    const double width = 6 + 10 * random.uniform();
    const Design design = house(width, 3 + 6 * random.uniform());
    designs.row(p) = design;
    losses[p] = simulate_heat_loss(design) + 0.2 * random.normal();
  }

  const accrete::Model<double> model = accrete::fit(
      designs, losses, {.names = {"width", "height", "wall", "roof"}, .target_names = {"loss"}});
  std::cout.precision(4);
  std::cout << model.summary() << "\nThe least loss in the data is " << losses.minCoeff() << "\n\n";
  show("Within the box", model, minimise(model, designs, 0));
  show("Within the domain", model, minimise(model, designs, 1000));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
