#pragma once

// Regressions that are linear in their features: the mean, a plane, a sum of parabolas.

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/candidate.hpp"
#include "accrete/fit/candidates/ridge.hpp"

namespace accrete::detail {

/// The features, and the square of each straight one that takes more than two values and has no
/// trend to keep.
inline std::vector<Feature> with_squares(std::vector<Feature> features, const FitData& data) {
  const std::vector<TargetColumn>& targets = data.encoding().targets;
  for (Feature feature : std::vector(features)) {
    const InputFacts& input = data.inputs()[feature.input];
    const auto has_trend = [&](const TargetColumn& y) { return y.trend(feature.input) != 0; };
    if (std::any_of(targets.begin(), targets.end(), has_trend)) continue;
    if (!input.scales || feature.map != input.scales->held || input.levels.size() == 2) continue;
    feature.map.curve = Curve::square;
    feature.map.offset = 1;
    features.push_back(feature);
  }
  return features;
}

/// Each target has a decay of its own, and learns from the rows in which it is not missing.
class Linear final : public Candidate {
 public:
  Linear(const FitData& data, Committee view, std::string name)
      : Candidate(data, std::move(view)), name_(std::move(name)) {}

  Committee finish() override {
    const Index room = cache_rows<double>(*data().encoded(data().sample(), view())) / 3;
    const Index most = std::min(FitTuning::most_batch_rows, room);
    const bool sampled = data().sample()->rows() < std::min(most, data().rows());
    return train(sampled ? data().training(FitData::everything, most) : data().sample());
  }

  std::string describe() const override { return name_; }

 private:
  bool predict_fold(Index fold, HeldOut& held_out) override {
    predict_with(train(data().sample(fold)), fold, held_out);
    return true;
  }

  /// The targets, grouped by the rows in which they are present.
  static std::map<std::vector<bool>, std::vector<Index>> by_presence(Panel<const double> targets) {
    std::map<std::vector<bool>, std::vector<Index>> groups;
    std::vector<bool> present(targets.cols);
    for (Index m = 0; m < targets.rows; ++m) {
      for (Index p = 0; p < targets.cols; ++p)
        present[p] = targets(m, p) != MaskedSquaredError::absent;
      groups[present].push_back(m);
    }
    return groups;
  }

  /// Solves again without the features whose weights go against their trends, until none does.
  Vector keeping_trends(Vector solution, Index output, Panel<const double> x, Panel<const double> y,
                        const std::vector<double>& weights) const {
    const std::vector<int> trends =
        trends_of(view().features, data().encoding().targets[target(output)]);
    if (!Signs::are_needed_for(trends)) return solution;
    Matrix kept = to_matrix(x);
    for (;;) {
      bool holds = true;
      for (Index f = 0; f < x.rows; ++f) {
        if (trends[f] * solution[f] >= 0) continue;
        kept.row(f).setZero();
        holds = false;
      }
      if (holds) return solution;
      solution = Ridge(panel(kept), y, weights, data().independent_share())
                     .weights({decays_[output]})
                     .row(0);
    }
  }

  Committee train(const Rows& raw) {
    const Rows rows = replicate(*data().encoded(raw, view()));
    const Buffer<double> fields = read_all<double>(*rows);
    const Panel<const double> x = fields.view().slice(width() + 1, rows->inputs());
    const Architecture architecture(x.rows, {}, width(), activation_table<Tanh>);
    Network network{architecture, Vector(architecture.size())};
    const bool first = decays_.empty();
    decays_.resize(width());
    for (const auto& [present, targets] : by_presence(fields.view().slice(0, width()))) {
      std::vector<double> weights(x.cols);
      for (Index p = 0; p < x.cols; ++p) weights[p] = present[p] ? fields.view()(width(), p) : 0;
      Matrix y(std::ssize(targets), x.cols);
      std::vector<double> decays;
      for (Index k = 0; k < y.rows(); ++k) {
        for (Index p = 0; p < x.cols; ++p) y(k, p) = present[p] ? fields.view()(targets[k], p) : 0;
        decays.push_back(decays_[targets[k]]);
      }
      const Ridge ridge(x, panel(y), weights, data().independent_share());
      if (first || x.rows <= cheap_features) decays = ridge.likeliest_decays();
      const Matrix solution = ridge.weights(decays);
      for (Index k = 0; k < y.rows(); ++k) {
        decays_[targets[k]] = decays[k];
        network.weights.segment(targets[k] * solution.cols(), solution.cols()) =
            keeping_trends(solution.row(k), targets[k], x, panel(y).row(k), weights);
      }
    }
    return with_members({std::move(network)}, rows);
  }

  /// With more features, the decays that the first fold finds serve from then on.
  static constexpr Index cheap_features = 16;

  std::string name_;
  std::vector<double> decays_;
};

}  // namespace accrete::detail
