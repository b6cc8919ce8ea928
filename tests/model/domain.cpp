#include "accrete/model/domain.hpp"

#include "support/fixtures.hpp"
#include "support/models.hpp"

TEST_CASE("the distance is a smooth minimum over the ellipsoids") {
  ModelParts parts = samples::random_model({{samples::number("x", 0, 9)}, {{"y"}}}, {{}});
  // At x = 1 the energies are 1 and (2·1 − 4)².
  parts.domain = {{Feature{}}, Matrix{{1, 0}, {2, -4}}, 3};
  const Model<double> model(parts);
  const Assessment<double> found = model.assess(Eigen::Vector2d(1, -3));
  const double energy = -2 * std::log((std::exp(-0.5) + std::exp(-2)) / 2);
  CHECK(found.distance[0] == Approx(std::sqrt(energy / 3)).epsilon(1e-13));
  CHECK(found.status == std::vector<Status>{{Trust::ok}, {Trust::far_from_data}});
}

TEMPLATE_TEST_CASE("a distance that overflows is far from the data", "", float, double) {
  const Model<TestType> model(samples::overflowing<TestType>());
  const TableOf<TestType> x{{1, 0}};
  CHECK(!is_finite(model.assess(x).distance[0]));
  CHECK(model.assess(x).status[0].trust == Trust::far_from_data);
  CHECK(model.explain(x).status.trust == Trust::far_from_data);
  CHECK(!is_near(missing));
}
