#pragma once

// Teaches a network what another model predicts, so that the model keeps none of the user's rows.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/supervisor.hpp"
#include "accrete/init/make_mlp.hpp"
#include "accrete/trainers/automatic.hpp"

namespace accrete::detail {

struct Pupil {
  Network network;
  /// The weighted MSE on rows of the lesson that it did not train on.
  double error = huge;
};

/// A teacher's values at made-up features, each a row with a pattern per column.
struct Lesson {
  Panel<const double> features;
  Panel<const double> values;
  const double* weights = nullptr;

  Rows rows(Index first, Index count) const {
    StoredRows<double>::Columns columns{.rows = count, .weights = {weights + first}};
    for (Index f = 0; f < features.rows; ++f) columns.inputs.push_back({features[f] + first});
    for (Index m = 0; m < values.rows; ++m) columns.targets.push_back({values[m] + first});
    return make_rows<StoredRows<double>>(std::move(columns));
  }
};

struct Syllabus {
  /// The sizes to try, smallest first.
  std::vector<Topology> topologies;
  /// An MSE that is good enough.
  double goal = 0;
  /// For each size, in the units of objective/work.hpp.
  double work = 0;
  Index most_weights = 0;
  std::uint64_t seed = 1;
  int threads = 0;
};

/// The first network that reaches the goal, or else the best. The last eighth of the lesson is the
/// test. It is never stopped early: half a pupil would be a worse model than was promised.
inline std::optional<Pupil> teach(const Lesson& lesson, const Syllabus& syllabus) {
  const Index tested = lesson.values.cols / 8;
  const Index taught = lesson.values.cols - tested;
  std::optional<Pupil> best;
  for (const Topology& topology : syllabus.topologies) {
    const Architecture architecture(lesson.features.rows, topology, lesson.values.rows,
                                    activation_table<Tanh>);
    if (architecture.size() > syllabus.most_weights) break;
    // A dozen rows to a weight leave nothing to learn by heart.
    const Rows rows =
        lesson.rows(0, std::min(taught, 400 + 12 * architecture.size() / architecture.outputs()));
    Network network =
        make_network(architecture, rows, NetControl{.seed = syllabus.seed, .threads = 1});
    const double steps = syllabus.work / work::quasi_newton(architecture, rows->rows());
    // So slight a decay costs a tenth of the goal, and keeps weights from growing and cancelling.
    const TrainOptions options{
        .max_iterations = std::clamp<Index>(static_cast<Index>(steps / 10), 5, 2000),
        .target_mse = syllabus.goal / 2,
        .decay = {.all = 1e-3 * syllabus.goal},
        .threads = syllabus.threads};
    TrainingLoop loop(network, rows, AnyTrainer(Automatic{.escapes = 0}), options, Precision::full);
    loop.run();
    network.weights = loop.result().weights;
    const double error =
        Objective({.architecture = architecture, .rows = lesson.rows(taught, tested), .threads = 1})
            .cost(network.weights);
    if (!best || error < best->error) best = {std::move(network), error};
    if (best->error <= syllabus.goal) break;
  }
  return best;
}

}  // namespace accrete::detail
