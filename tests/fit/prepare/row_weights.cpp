#include "accrete/fit/prepare/row_weights.hpp"

#include "support/fixtures.hpp"

TEST_CASE("weights that follow the target are precisions, and others are importances") {
  const Vector y = (2 * random_vector(200, 1)).array().exp();
  const auto power = [&](const Vector& weights) {
    return detail::RowWeights::of(*Dataset<double>(y, y, weights).source(), true).power;
  };
  CHECK(power(Vector::Ones(200)) == 0);
  CHECK(power(random_vector(200, 2).cwiseAbs()) == 0);
  CHECK(power(y.cwiseInverse()) == 1);
  CHECK(power(y.array().pow(-2)) == 2);
}
