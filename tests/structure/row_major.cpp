// Tables keep their order when Eigen's default is the other one.

#define EIGEN_DEFAULT_TO_ROW_MAJOR

#include <array>
#include <memory>

#include "accrete/io/npy.hpp"
#include "support/catch.hpp"

TEST_CASE("an array's matrix does not depend on Eigen's default order") {
  const auto numbers = std::make_shared<std::array<double, 6>>(std::array{1., 2., 3., 4., 5., 6.});
  const accrete::NpyArray array{{numbers, numbers->data()}, true, 2, 3, 3, 1};
  CHECK(array.matrix<double>() == Eigen::MatrixXd{{1, 2, 3}, {4, 5, 6}});
}
