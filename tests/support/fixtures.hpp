#pragma once

#include <accrete/accrete.hpp>
#include <cmath>
#include <cstring>
#include <functional>

#include "support/catch.hpp"

using namespace accrete;
using namespace accrete::detail;

template <Real T = double>
TableOf<T> random_table(Index rows, Index cols, std::uint64_t seed) {
  Random random(seed);
  TableOf<T> table(rows, cols);
  for (Index k = 0; k < table.size(); ++k) table.data()[k] = static_cast<T>(random.normal());
  return table;
}

inline Vector random_vector(Index size, std::uint64_t seed, double deviation = 1) {
  return deviation * random_table(size, 1, seed);
}

/// Smooth nonlinear targets of the inputs.
template <Real T>
TableOf<T> smooth_targets(const TableOf<T>& x, Index outputs) {
  TableOf<T> y(x.rows(), outputs);
  for (Index p = 0; p < x.rows(); ++p) {
    for (Index m = 0; m < outputs; ++m) {
      y(p, m) = std::sin(x(p, m % x.cols()) + static_cast<T>(m)) + x(p, 0) * x(p, x.cols() - 1) / 2;
    }
  }
  return y;
}

template <Real T = double>
Dataset<T> smooth_data(Index rows, Index inputs, Index outputs, std::uint64_t seed = 1,
                       bool weighted = false) {
  const TableOf<T> x = random_table<T>(rows, inputs, seed);
  VectorOf<T> weights;
  if (weighted) weights = random_table<T>(rows, 1, seed + 1).cwiseAbs();
  return {x, smooth_targets(x, outputs), weights};
}

/// Four inputs, and three classes that have nothing to do with them.
inline Dataset<double> class_data(Index rows) {
  TableOf<double> y = TableOf<double>::Zero(rows, 3);
  for (Index p = 0; p < rows; ++p) y(p, p % 3) = 1;
  return {random_table(rows, 4, 1), y};
}

/// From three inputs to four, with two targets and every part in use.
inline AffineMap random_affine_map() {
  return {random_vector(3, 1), random_vector(3, 2), random_table(4, 3, 3),
          random_vector(2, 4), random_vector(2, 5), random_table(2, 3, 6)};
}

inline Problem problem_of(const Mlp<double>& net, const Dataset<double>& data) {
  return {.architecture = net.architecture(), .rows = data.source()};
}

/// The weights of a network and their cost.
inline Point point_at(Objective& objective, const Mlp<double>& net) {
  return {net.weights(), objective.cost(net.weights())};
}

/// The MSE with the best output weights.
inline double solved_mse(const Network& network, const Dataset<double>& data) {
  Mlp<double> net(network);
  return train(net, data, Owo{}).mse;
}

template <class A, class B>
double largest_difference(const A& first, const B& second) {
  // An expression would be evaluated again for each entry.
  const auto& a = first.eval();
  const auto& b = second.eval();
  REQUIRE(a.rows() == b.rows());
  REQUIRE(a.cols() == b.cols());
  double largest = 0;
  for (Index r = 0; r < a.rows(); ++r) {
    for (Index c = 0; c < a.cols(); ++c) {
      const double difference =
          std::abs(static_cast<double>(a(r, c)) - static_cast<double>(b(r, c)));
      largest = is_finite(difference) ? std::max(largest, difference) : huge;
      if (largest == huge) return huge;
    }
  }
  return largest;
}

template <class Dense>
bool same_bits(const Dense& a, const Dense& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(*a.data())) == 0;
}

/// Central differences of a vector function: a column for each argument.
inline TableOf<double> differences(const std::function<Vector(const Vector&)>& f, const Vector& at,
                                   double step = 1e-5) {
  TableOf<double> result(f(at).size(), at.size());
  for (Index k = 0; k < at.size(); ++k) {
    Vector above = at;
    Vector below = at;
    above[k] += step;
    below[k] -= step;
    result.col(k) = (f(above) - f(below)) / (2 * step);
  }
  return result;
}

/// The network written out in scalar code with the standard library's functions.
inline Vector reference_outputs(const Network& network, const Vector& x) {
  const std::string_view name = network.architecture.activation().name;
  const auto activation = [&](double n) {
    if (name == "squareplus") return (n + std::sqrt(n * n + 4)) / 2;
    if (name == "softsign") return n / std::sqrt(n * n + 1);
    if (name == "logistic") return 1 / (1 + std::exp(-n));
    return std::tanh(name == "bipolar" ? n / 2 : n);
  };
  const double* w = network.weights.data();
  Vector below;
  for (const Layer& layer : network.architecture.layers()) {
    Vector values(layer.units);
    for (Index j = 0; j < layer.units; ++j) {
      double net = layer.threshold(w, j);
      for (Index i = 0; i < layer.from_inputs; ++i) net += layer.input_part(w)(j, i) * x[i];
      for (Index i = 0; i < layer.from_units; ++i) net += layer.unit_part(w)(j, i) * below[i];
      values[j] = &layer == &network.architecture.output() ? net : activation(net);
    }
    below = values;
  }
  return below;
}

/// Depths 0 to 3, with and without the bypass, and one wide enough for the transposed sums.
inline std::vector<Topology> topologies() {
  return {{{}, true},     {{7}, true},        {{5}, false},
          {{4, 3}, true}, {{3, 5, 2}, false}, {{31, 7}, false}};
}

struct NamedTrainer {
  const char* name;
  AnyTrainer trainer;
};

inline std::vector<NamedTrainer> monotone_trainers() {
  return {{"owo", Owo{}},
          {"owo-hwo, adaptive", OwoHwo{.factor = OwoHwo::Factor::adaptive}},
          {"owo-hwo, per unit", OwoHwo{.factor = OwoHwo::Factor::per_unit}},
          {"owo-bp", OwoHwo{.factor = OwoHwo::Factor::taylor, .whiten = false}},
          {"conjugate gradient", ConjugateGradient{}},
          {"levenberg-marquardt", LevenbergMarquardt{}},
          {"bfgs", Bfgs{}},
          {"l-bfgs", Lbfgs{}},
          {"automatic", Automatic{}}};
}

inline std::vector<NamedTrainer> all_trainers() {
  std::vector<NamedTrainer> trainers = monotone_trainers();
  trainers.push_back({"backprop", Backprop{}});
  trainers.push_back({"backprop, per pattern", Backprop{.rate = 0.01, .per_pattern = true}});
  trainers.push_back({"layer by layer", LayerByLayer{}});
  trainers.push_back({"adam", Adam{.batch = 32}});
  return trainers;
}
