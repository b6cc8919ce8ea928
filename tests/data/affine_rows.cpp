#include "support/fixtures.hpp"

TEST_CASE("mapped rows follow the formula of their map") {
  const auto data = smooth_data(300, 3, 2);
  const AffineMap affine = random_affine_map();
  const Dataset<double> result(mapped(data.source(), affine));
  const Matrix x =
      (data.x().rowwise() - affine.input_centre.transpose()) * affine.input_scale.asDiagonal();
  const Matrix t =
      (data.y().rowwise() - affine.target_centre.transpose()) * affine.target_scale.asDiagonal();
  CHECK(largest_difference(result.x(), x.lazyProduct(affine.input_mix.transpose())) < 1e-13);
  CHECK(largest_difference(result.y(), t - data.x().lazyProduct(affine.linear_part.transpose())) <
        1e-13);
}
