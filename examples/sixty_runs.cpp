// A surrogate from 60 runs of a simulator: the tip deflection of a tapered cantilever.

#include <accrete/accrete.hpp>
#include <cmath>
#include <iostream>

namespace {

/// Length, height at the root, taper and load, by the moment-area integral. All in SI units.
double simulate_deflection(const Eigen::RowVector4d& beam) {
  constexpr double modulus = 7e10;
  constexpr double width = 0.03;
  constexpr int slices = 2000;
  double sum = 0;
  for (int k = 0; k < slices; ++k) {
    const double along = (k + 0.5) / slices;
    const double height = beam[1] * std::lerp(1.0, beam[2], along);
    sum += std::pow(1 - along, 2) / (width * std::pow(height, 3) / 12);
  }
  return beam[3] * std::pow(beam[0], 3) * sum / (slices * modulus);
}

struct Runs {
  Runs(Eigen::Index count, std::uint64_t seed) : beams(count, 4), deflections(count) {
    accrete::Random random(seed);
    const Eigen::Array4d low{0.5, 0.02, 0.3, 100};
    const Eigen::Array4d high{2, 0.08, 1, 1000};
    for (Eigen::Index p = 0; p < count; ++p) {
      for (int i = 0; i < 4; ++i) beams(p, i) = std::lerp(low[i], high[i], random.uniform());
      deflections[p] = simulate_deflection(beams.row(p));
    }
  }

  Eigen::MatrixXd beams;
  Eigen::VectorXd deflections;
};

}  // namespace

int main() try {
  const Runs runs(60, 1);
  const accrete::Model<double> model = accrete::fit(
      runs.beams, runs.deflections,
      {.names = {"length", "height", "taper", "load"}, .target_names = {"deflection"}});
  std::cout << model.summary();

  // In real use there are no runs to spare, and the summary's estimate is all that one has.
  const Runs unseen(1000, 2);
  const accrete::Metrics::Target metrics =
      accrete::score(model, unseen.beams, unseen.deflections).targets[0];
  std::cout << "\nOn 1,000 more runs the RMSE is " << metrics.rmse
            << ", and the 90% intervals hold " << 100 * metrics.coverage << "% of them\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
