// The loop of a design study, on a fin that is to carry off the most heat for its weight: the first
// runs, more where they are worth most, a model of all that is known, and its best design.

#include <accrete/accrete.hpp>
#include <cmath>
#include <iostream>

namespace {

/// Stands in for a simulator with an adjoint: a fin's efficiency, and its derivatives by the length
/// and the thickness, which are in mm.
struct Fin {
  Fin(double length, double thickness) {
    const double z = 0.022 * length / std::sqrt(thickness);
    efficiency = std::tanh(z) / z;
    const double by_log_z = 1 / std::pow(std::cosh(z), 2) - efficiency;
    slopes = {by_log_z / length, -by_log_z / (2 * thickness)};
    heat = 0.1 * length * efficiency;
    mass = 0.0027 * length * thickness;
  }

  double efficiency, heat, mass;
  Eigen::RowVector2d slopes;
};

struct Runs {
  void add(const Eigen::MatrixXd& designs) {
    for (const auto& design : designs.rowwise()) {
      const Fin fin(design[0], design[1]);
      for (Eigen::MatrixXd* table : {&X, &Y, &slopes})
        table->conservativeResize(table->rows() + 1, table->cols());
      X.bottomRows(1) = design;
      Y.bottomRows(1) << fin.heat, fin.mass, fin.efficiency;
      slopes.bottomRows(1) = fin.slopes;
    }
  }

  Eigen::MatrixXd X{0, 2}, Y{0, 3}, slopes{0, 2};
};

}  // namespace

int main() try {
  Runs runs;

  enum { length, thickness };
  enum { heat, mass, efficiency };
  const accrete::DesignOptions wanted{.goal = accrete::Goal::maximise(heat),
                                      .limits = {{.column = mass, .high = 0.15}},
                                      .ranges = {{length, 10, 120}, {thickness, 0.2, 3}}};

  runs.add(accrete::suggest(runs.X, runs.Y, wanted, 12).inputs);  // these fill the space
  for (int round = 0; round < 4; ++round)
    runs.add(accrete::suggest(runs.X, runs.Y, wanted, 2).inputs);

  const accrete::Model<double> model =
      accrete::fit(runs.X, runs.Y,
                   {.names = {"length", "thickness"},
                    .target_names = {"heat", "mass", "efficiency"},
                    .derivatives = accrete::gradients(runs.slopes, efficiency),
                    .rising = {{thickness}},
                    .falling = {{length, efficiency}},
                    .bounds = {{efficiency, 0, 1}}});
  std::cout << model.summary();

  const accrete::Optimum best = accrete::optimise(model, wanted);
  std::cout << "Best: " << best.inputs.transpose() << ", with a heat from "
            << best.prediction.low[heat] << " to " << best.prediction.high[heat]
            << (best.is_on_edge() ? ", on the edge of the data\n" : "\n");

  const Fin built(best.inputs[length], best.inputs[thickness]);
  std::cout << "Built, it has a heat of " << built.heat << " and a mass of " << built.mass << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
