// The code of the README and of docs/guide.md.

#include <accrete/accrete.hpp>
#include <accrete/io/model_file.hpp>
#include <iostream>

namespace {

void fit_and_predict(const Eigen::MatrixXd& X, const Eigen::MatrixXd& Y,
                     const Eigen::MatrixXd& Xnew) {
  accrete::Model<double> model = accrete::fit(X, Y);  // one pattern per row
  Eigen::MatrixXd predicted = model.predict(Xnew);
  std::cout << model.summary();  // what was chosen, and the error to expect

  const auto result = model.assess(Xnew, 0.9);
  std::cout << result.value(0, 0) << " in [" << result.low(0, 0) << ", " << result.high(0, 0)
            << "], " << model.describe(result.status[0]) << '\n';

  auto evaluate = model.evaluator(0.9);  // allocates; one for each thread
  const double x[] = {0.5, 0.28, -0.19, -0.49, -0.36};
  const auto& at = evaluate(x);  // no allocation, lock or exception
  if (at.status.ok()) std::cout << at.value[0] << ", slopes " << at.jacobian << '\n';

  accrete::save_model(model, "model.json");  // #include <accrete/io/model_file.hpp>
  const auto loaded = accrete::load_model<double>("model.json");
  std::cout << "After loading, the predictions differ by "
            << (loaded.predict(Xnew) - predicted).norm() << '\n';
}

void validate(const Eigen::MatrixXd& X, const Eigen::MatrixXd& Y, const Eigen::VectorXd& times) {
  const accrete::FitOptions options{
      .target_names = {"message"}, .order = times, .effort = accrete::Effort::quick};
  const accrete::Metrics metrics = accrete::cross_validate(X, Y, 3, options).metrics;
  std::cout << "Cross-validated RMSE " << metrics.targets[0].rmse << '\n';
}

void decide_everything(const Eigen::MatrixXd& X, const Eigen::MatrixXd& Y) {
  accrete::Dataset<double> data{X, Y};
  auto net =
      accrete::make_mlp<accrete::Logistic>(data, {.hidden = {9}}, accrete::NetControl{.seed = 7});
  accrete::Report report = accrete::train(net, data, accrete::OwoHwo{}, {.max_iterations = 250});
  std::cout << report.summary() << '\n';

  const auto [training, held_out] = accrete::split(data, 0.2);
  const auto family = accrete::grow(training, accrete::Automatic{},
                                    {.max_hidden = 8, .validation = held_out, .tolerance = 0.01});
  auto best = family.best().net;

  const accrete::BayesianReport evidence = accrete::train_bayesian(best, data);
  const accrete::Model<double> model = accrete::to_model(best, data);
  std::cout << evidence.effective_weights << " effective weights\n" << model.summary();
}

}  // namespace

int main() try {
  const auto fm = accrete::problems::fm();
  fit_and_predict(fm.x(), fm.y(), accrete::problems::fm(1024).x());
  validate(fm.x(), fm.y(), Eigen::VectorXd::LinSpaced(fm.rows(), 0, 1));
  decide_everything(fm.x(), fm.y());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
