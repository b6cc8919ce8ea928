#include "accrete/fit/kriging/gaussian_process.hpp"

#include "accrete/fit/kriging/likelihood_search.hpp"
#include "support/fixtures.hpp"

namespace processes {

using namespace detail;

const Matrix points = random_table(3, 31, 1);
const Vector values = (points.row(0).array().sin() + 0.3 * points.row(1).array()).transpose();

TEST_CASE("a process's gradient matches finite differences") {
  GaussianProcess process(panel(points), values, random_vector(31, 2).cwiseAbs());
  const Hyperparameters hyper =
      first_guess(GENERATE(Kernel::squared_exponential, Kernel::matern), 3, 1.5);
  const TableOf<double> numeric = differences(
      [&](const Vector& logs) {
        return Vector::Constant(1, process.condition({hyper.kernel, logs}));
      },
      hyper.logs);
  process.condition(hyper);
  CHECK(largest_difference(process.gradient().transpose(), numeric) < 1e-5);
}

TEST_CASE("held-out predictions from the factor are those of a process without the rows") {
  const Hyperparameters hyper = first_guess(Kernel::matern, 3, 1);
  GaussianProcess whole(panel(points), values, Vector::Ones(31));
  whole.condition(hyper);
  const Posterior quick = whole.held_out({26, 31});

  GaussianProcess part(panel(points).columns(0, 26), values.head(26), Vector::Ones(26));
  part.condition(hyper);
  const Posterior slow = part.predict(panel(points).columns(26, 5));
  CHECK(largest_difference(quick.mean.tail(5), slow.mean) < 1e-9);
  // The two differ only in their estimates of σ².
  const Vector ratios = quick.variance.tail(5).cwiseQuotient(slow.variance);
  CHECK(ratios.maxCoeff() == Approx(ratios.minCoeff()));
}

TEST_CASE("the likeliest lengths ignore an input that does not matter") {
  GaussianProcess process(panel(points), values, Vector::Ones(31));
  const Vector logs = tune(process, first_guess(Kernel::squared_exponential, 3, 1), 50).hyper.logs;
  CHECK(logs[2] < logs[0] - 4);
  CHECK(logs[3] < std::log(1e-6));
}

}  // namespace processes
