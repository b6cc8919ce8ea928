// Ceres' Levenberg-Marquardt, with an analytic Jacobian.
#include <ceres/ceres.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "peers.hpp"
#include "stopwatch.hpp"

namespace {

// Each hidden unit's weights and then each output's, with the bias last in each.
std::ptrdiff_t weight_count(const race::Problem& problem) {
  return problem.hidden * (problem.inputs + 1) + problem.outputs * (problem.hidden + 1);
}

double net_value(const double* weights, const double* values, std::ptrdiff_t count) {
  return std::inner_product(values, values + count, weights, weights[count]);
}

// The residuals of a few rows, whose Jacobian stays in cache while Ceres checks and copies it.
class Residuals : public ceres::CostFunction {
 public:
  static constexpr std::ptrdiff_t most_rows = 32;

  Residuals(const race::Problem& problem, std::ptrdiff_t first_row)
      : problem_(problem), begin_(first_row), end_(std::min(first_row + most_rows, problem.rows)) {
    set_num_residuals(static_cast<int>((end_ - begin_) * problem.outputs));
    mutable_parameter_block_sizes()->push_back(static_cast<int>(weight_count(problem)));
  }

  bool Evaluate(const double* const* blocks, double* residuals, double** jacobians) const override {
    const std::ptrdiff_t inputs = problem_.inputs;
    const std::ptrdiff_t hidden = problem_.hidden;
    const double* weights = blocks[0];
    double* slopes = jacobians != nullptr ? jacobians[0] : nullptr;
    std::vector<double> units(hidden);
    for (std::ptrdiff_t row = begin_; row < end_; ++row) {
      const double* x = &problem_.x[row * inputs];
      for (std::ptrdiff_t unit = 0; unit < hidden; ++unit) {
        // Quicker than the C library's tanh.
        units[unit] =
            1 - 2 / (1 + std::exp(2 * net_value(weights + unit * (inputs + 1), x, inputs)));
      }
      for (std::ptrdiff_t output = 0; output < problem_.outputs; ++output) {
        const std::ptrdiff_t offset = hidden * (inputs + 1) + output * (hidden + 1);
        *residuals++ = net_value(weights + offset, units.data(), hidden) -
                       problem_.y[row * problem_.outputs + output];
        if (slopes == nullptr) continue;
        std::fill(slopes + hidden * (inputs + 1), slopes + weight_count(problem_), 0.0);
        for (std::ptrdiff_t unit = 0; unit < hidden; ++unit) {
          const double slope = weights[offset + unit] * (1 - units[unit] * units[unit]);
          *std::transform(x, x + inputs, slopes + unit * (inputs + 1),
                          [slope](double input) { return slope * input; }) = slope;
        }
        *std::copy(units.begin(), units.end(), slopes + offset) = 1;
        slopes += weight_count(problem_);
      }
    }
    return true;
  }

 private:
  const race::Problem& problem_;
  std::ptrdiff_t begin_;
  std::ptrdiff_t end_;
};

class Recorder : public ceres::IterationCallback {
 public:
  explicit Recorder(const race::Problem& problem)
      : stopwatch_(problem.seconds), residuals_(static_cast<double>(problem.y.size())) {}

  ceres::CallbackReturnType operator()(const ceres::IterationSummary& iteration) override {
    if (iteration.step_is_successful) stopwatch_.record(2 * iteration.cost / residuals_);
    return ceres::SOLVER_CONTINUE;
  }

 private:
  race::Stopwatch stopwatch_;
  double residuals_;
};

ceres::Solver::Options solver_options(const race::Problem& problem) {
  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_NORMAL_CHOLESKY;
  options.logging_type = ceres::SILENT;
  options.max_num_iterations = std::numeric_limits<int>::max();
  options.function_tolerance = 1e-9;
  // The same damping for every weight. The default, scaled by curvature, saturates the units.
  options.jacobi_scaling = false;
  options.min_lm_diagonal = 1;
  options.max_lm_diagonal = 1;
  options.initial_trust_region_radius = 10.0 / static_cast<double>(problem.rows);
  return options;
}

}  // namespace

void race::run_ceres(const Problem& problem) {
  std::mt19937_64 random(problem.seed);
  Recorder recorder(problem);
  std::vector<double> weights(weight_count(problem));
  ceres::Problem least_squares;
  for (std::ptrdiff_t row = 0; row < problem.rows; row += Residuals::most_rows) {
    least_squares.AddResidualBlock(new Residuals(problem, row), nullptr, weights.data());
  }
  ceres::Solver::Options options = solver_options(problem);
  options.callbacks.push_back(&recorder);
  for (;;) {
    randomise(weights, problem, random);
    ceres::Solver::Summary summary;
    ceres::Solve(options, &least_squares, &summary);
  }
}
