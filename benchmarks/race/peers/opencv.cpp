// OpenCV's RPROP. It has no linear output units: it scales the targets into the sigmoid's range.
#include <algorithm>
#include <opencv2/core.hpp>
#include <opencv2/ml.hpp>
#include <vector>

#include "peers.hpp"
#include "stopwatch.hpp"

namespace {

using cv::ml::ANN_MLP;

cv::Mat as_floats(const std::vector<double>& values, std::ptrdiff_t rows) {
  cv::Mat floats;
  cv::Mat(values).reshape(1, static_cast<int>(rows)).convertTo(floats, CV_32F);
  return floats;
}

void limit_iterations(ANN_MLP& network, int iterations) {
  network.setTermCriteria({cv::TermCriteria::COUNT + cv::TermCriteria::EPS, iterations, 0});
}

}  // namespace

void race::run_opencv(const Problem& problem) {
  cv::setNumThreads(0);
  const cv::Mat x = as_floats(problem.x, problem.rows);
  const cv::Mat y = as_floats(problem.y, problem.rows);
  const auto data = cv::ml::TrainData::create(x, cv::ml::ROW_SAMPLE, y);
  const auto network = ANN_MLP::create();
  network->setLayerSizes(std::vector<int>{x.cols, static_cast<int>(problem.hidden), y.cols});
  network->setActivationFunction(ANN_MLP::SIGMOID_SYM);
  network->setTrainMethod(ANN_MLP::RPROP, 0.01);
  limit_iterations(*network, 1);
  network->train(data);  // Sets the scaling. The weights are replaced, since it takes no seed.

  // It reports no progress and forgets its step sizes between calls, so each point of the curve
  // is a longer run from the same start, and the last is sized to end just within the limit.
  for (int iterations = 1;;) {
    Stopwatch stopwatch(problem.seconds);
    std::mt19937_64 random(problem.seed);
    for (const int layer : {1, 2}) {
      cv::Mat weights = network->getWeights(layer);
      randomise({weights.ptr<double>(), weights.total()}, problem, random);
    }
    limit_iterations(*network, iterations);
    network->train(data, ANN_MLP::UPDATE_WEIGHTS);
    const double seconds = stopwatch.pause();

    cv::Mat predicted;
    network->predict(x, predicted);
    Stopwatch::print(seconds, cv::norm(predicted, y, cv::NORM_L2SQR) / y.total());
    if (seconds > 0.8 * problem.seconds || iterations > 10'000'000) return;
    const double growth = std::min(3.0, 0.95 * problem.seconds / seconds);
    iterations = std::max(iterations + 1, static_cast<int>(growth * iterations));
  }
}
