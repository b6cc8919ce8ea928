#include "support/fixtures.hpp"

TEST_CASE("SOAP gets down a valley that lies across the weights' own axes") {
  // Σ (w − best)ᵀ·H·(w − best)/2 over the columns of six units, with curvatures from 1 to 0.01.
  const Layer layer{.units = 6, .from_inputs = 9};
  const Vector mirror = random_vector(6, 1).normalized();
  const Matrix turn = Matrix::Identity(6, 6) - 2 * mirror * mirror.transpose();
  const Vector curvatures = Eigen::pow(10, Vector::LinSpaced(6, -2, 0).array());
  const Matrix hessian = turn * curvatures.asDiagonal() * turn;
  const Vector best = random_vector(layer.size(), 2);
  const auto distance_left = [&](bool turns) {
    constexpr int steps = 200;
    SoapLayer soap(layer, true);
    Vector weights = zeros(layer.size());
    Vector gradient = weights;
    for (int step = 1; step <= steps; ++step) {
      const Vector offset = weights - best;
      as_matrix(layer.of(gradient.data())) = hessian * as_matrix(layer.of(offset.data()));
      soap.step(weights, gradient, 1, 0.1 * (1 - static_cast<double>(step) / steps));
      if (turns && step % 5 == 0) soap.update_axes();
    }
    return (weights - best).norm();
  };
  CHECK(distance_left(true) < 0.2 * distance_left(false));
}

TEST_CASE("the way from a layer's even coordinates is the transpose of the way there") {
  const Layer layer{.units = 5, .from_units = 10};
  SoapLayer soap(layer, true);
  Vector weights = zeros(layer.size());
  for (int step = 0; step < 12; ++step)
    soap.step(weights, random_vector(layer.size(), step), 1, 0.1);
  soap.update_axes();
  soap.find_scales(1);
  const Vector a = random_vector(layer.size(), 20);
  const Vector b = random_vector(layer.size(), 21);
  Vector even_a = a;
  Vector back_b = b;
  soap.to_even(even_a);
  soap.from_even(back_b);
  CHECK(even_a.dot(b) == Approx(a.dot(back_b)).epsilon(1e-4));
}
