#include "accrete/fit/candidates/field.hpp"

#include "support/problems.hpp"

namespace problems_to_fit {

/// A pulse whose height and place are two inputs, at 60 stations.
inline TableOf<double> pulses(const TableOf<double>& x) {
  TableOf<double> y(x.rows(), 60);
  for (Index m = 0; m < y.cols(); ++m) {
    const double station = static_cast<double>(m) / 60;
    y.col(m) = (1 + x.col(0).array()) / (1 + 4 * (x.col(1).array() - station).square());
  }
  return y;
}

TEST_CASE("only correlated targets are a field") {
  Random random(1);
  const TableOf<double> x = scattered(300, unit_box(2), random);
  const auto components = [&](const TableOf<double>& y) {
    const FitOptions options;
    const detail::FitData data(Dataset<double>(x, y).source(), options);
    return detail::field_directions(data, {data.features(detail::InputScale::tamed),
                                           data.outputs(data.all_targets(), Curve::identity)})
        .rows();
  };
  const Index exact = components(pulses(x));
  const Index noisy = components(pulses(x) + 0.02 * random_table(300, 60, 1));
  CHECK((exact > noisy && exact < 20));
  CHECK(noisy >= 3);
  CHECK(components(random_table(300, 60, 2)) == 0);
}

TEST_CASE("a column of noise costs a field nothing", "[long]") {
  Random random(3);
  const TableOf<double> x = scattered(60, unit_box(2), random);
  TableOf<double> y = pulses(x);
  y.col(59) = random_table(60, 1, 4);
  const TableOf<double> fresh = scattered(300, unit_box(2), random);
  const TableOf<double> errors = fit(x, y).predict(fresh) - pulses(fresh);
  CHECK(std::sqrt(errors.leftCols(59).cwiseAbs2().mean()) < 5e-4);
}

TEST_CASE("networks learn a noisy field from many rows", "[long]") {
  Random random(2);
  const TableOf<double> x = scattered(700, unit_box(2), random);
  const TableOf<double> noise = 0.02 * random_table(700, 60, 3);
  const Model<double> model = fit(x, TableOf<double>(pulses(x) + noise));
  const TableOf<double> fresh = scattered(300, unit_box(2), random);
  CHECK((model.predict(fresh) - pulses(fresh)).cwiseAbs2().mean() <
        0.03 * noise.cwiseAbs2().mean());
}

}  // namespace problems_to_fit
