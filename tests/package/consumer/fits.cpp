#include <accrete/accrete.hpp>

Eigen::MatrixXd fitted(const Eigen::MatrixXd& X, const Eigen::MatrixXd& Y) {
  return accrete::fit(X, Y).predict(X);
}
