#include <accrete/accrete.hpp>

bool trains_and_grows(const Eigen::MatrixXd& X, const Eigen::MatrixXd& Y) {
  accrete::Dataset<double> data{X, Y};
  auto net =
      accrete::make_mlp<accrete::Logistic>(data, {.hidden = {9}}, accrete::NetControl{.seed = 7});
  accrete::Report report = accrete::train(net, data, accrete::OwoHwo{}, {.max_iterations = 250});
  double mse = report.mse;

  auto family =
      accrete::grow<accrete::Tanh>(data, accrete::ConjugateGradient{}, {.max_hidden = 12});
  return mse < 0.01 && family.best().mse < 0.01;
}
