#include <accrete/accrete.hpp>

bool trains_and_grows(const Eigen::MatrixXd& X, const Eigen::MatrixXd& Y);

int main() try {
  const auto data = accrete::problems::fm();
  return trains_and_grows(data.x(), data.y()) ? 0 : 1;
} catch (const std::exception&) {
  return 2;
}
