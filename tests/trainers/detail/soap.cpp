#include "support/fixtures.hpp"

TEST_CASE("steps along the gradient's axes get further than along the weights' own") {
  const auto data = smooth_data(500, 4, 3);
  const auto net = make_mlp(data, {.hidden = {20}});
  Objective objective(problem_of(net, data));
  const auto cost_left = [&](bool turns) {
    constexpr int steps = 400;
    std::array layers{SoapLayer(net.architecture().layer(0), true),
                      SoapLayer(net.architecture().output(), false)};
    Vector weights = net.weights();
    Vector gradient;
    for (int step = 1; step <= steps; ++step) {
      objective.gradient(weights, gradient);
      for (SoapLayer& layer : layers) {
        layer.step(weights, gradient, 1, 0.05 * (1 - static_cast<double>(step) / steps));
        if (turns && step % 10 == 0) layer.update_axes();
      }
    }
    return objective.cost(weights);
  };
  CHECK(cost_left(true) < 0.5 * cost_left(false));
}

TEST_CASE("the way from a layer's even coordinates is the transpose of the way there") {
  const Layer layer{.units = 5, .from_units = 10};
  SoapLayer soap(layer, true);
  Vector weights = zeros(layer.size());
  for (int step = 0; step < 12; ++step)
    soap.step(weights, random_vector(layer.size(), step), 1, 0.1);
  soap.update_axes();
  soap.find_scales();
  const Vector a = random_vector(layer.size(), 20);
  const Vector b = random_vector(layer.size(), 21);
  Vector even_a = a;
  Vector back_b = b;
  soap.to_even(even_a);
  soap.from_even(back_b);
  CHECK(even_a.dot(b) == Approx(a.dot(back_b)).epsilon(1e-4));
}
