#include <accrete/accrete.hpp>

bool trains_and_grows(const Eigen::MatrixXd& X, const Eigen::MatrixXd& Y);
Eigen::MatrixXd fitted(const Eigen::MatrixXd& X, const Eigen::MatrixXd& Y);

int main() try {
  const auto data = accrete::problems::fm();
  const Eigen::MatrixXd x = Eigen::VectorXd::LinSpaced(30, 1, 2);
  const bool fits = fitted(x, 3 * x).isApprox(3 * x, 1e-3);
  return fits && trains_and_grows(data.x(), data.y()) ? 0 : 1;
} catch (const std::exception&) {
  return 2;
}
