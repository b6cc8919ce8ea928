#include <accrete/accrete.hpp>

int main() try {
  const Eigen::MatrixXd X = accrete::problems::fm().x();
  const Eigen::MatrixXd Y = accrete::problems::fm().y();

  accrete::Dataset<double> data{X, Y};
  auto net =
      accrete::make_mlp<accrete::Logistic>(data, {.hidden = {9}}, accrete::NetControl{.seed = 7});
  accrete::Report report = accrete::train(net, data, accrete::OwoHwo{}, {.max_iterations = 250});
  double mse = report.mse;

  auto family =
      accrete::grow<accrete::Tanh>(data, accrete::ConjugateGradient{}, {.max_hidden = 12});
  return mse < 0.01 && family.best().mse < 0.01 ? 0 : 1;
} catch (const std::exception&) {
  return 2;
}
