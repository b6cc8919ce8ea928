#pragma once

// Makes a model small: one network is taught what its committees predict, and a second, tiny one
// how unsure they are.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/plan.hpp"
#include "accrete/fit/learn_domain.hpp"
#include "accrete/fit/prepare/bins.hpp"
#include "accrete/fit/teaching/made_up_rows.hpp"
#include "accrete/fit/teaching/sizes.hpp"
#include "accrete/fit/teaching/teach.hpp"
#include "accrete/fit/teaching/teacher.hpp"

namespace accrete::detail {

/// All the outputs of one network have the same trends.
inline void require_common_trends(const FitData& data) {
  require(
      group_by_trends(data.encoding(), data.all_targets()).size() == 1,
      "a small model is one network, which cannot keep different trends for different targets: ",
      "fit them apart");
}

class Compaction {
 public:
  /// `losses` are on held-out rows: each target's mean square in the networks' units, or the log
  /// loss.
  Compaction(const FitData& data, ModelParts& parts, const std::vector<double>& losses,
             Supervisor& supervisor)
      : data_(&data), supervisor_(&supervisor), parts_(&parts), view_(merged_view(parts)) {
    require_common_trends(data);
    losses_ = Vector::Constant(data.encoding().outputs(), losses[0]);
    for (Index m = 0; m < std::ssize(view_.outputs); ++m)
      losses_[m] = std::max(losses[view_.outputs[m].target], least_loss);

    const Buffer<double> real = raw_inputs(*data.sample());
    real_rows_ = real.cols();
    raw_ = made_up_rows(data.encoding(), without_bins(view_.features), real.view(),
                        real_rows_ + std::max(real_rows_, FitTuning::lesson_rows), random_);
    teacher_ = assessed(parts, raw_.view());
    find_near_rows();
  }

  /// Leaves the model as it is if it keeps the limit, and no smaller network is nearly as good.
  void run() && {
    const bool fits = parts_->weights() <= options().max_weights;
    const double share = options().smallest ? FitTuning::small_share : FitTuning::pupil_share;
    std::optional<Attempt> best;
    for (const std::vector<Feature>& features : feature_sets()) {
      std::optional<Attempt> next =
          attempt(features, fits ? parts_->weights() / 2 : options().max_weights, share);
      if (next && (!best || mean_of(next->added) < mean_of(best->added))) best = std::move(next);
      if (best && mean_of(best->added) <= 1.5 * share) break;
    }
    if (fits && (!best || mean_of(best->added) > 2 * share)) {
      parts_->summary.choice += "; no smaller network was nearly as good";
      return;
    }
    Committee& pupil = best->committee;
    if (!classifies()) restate_intervals(*best);
    restate_summary(pupil.members[0].architecture, best->added);
    parts_->committees = {std::move(pupil)};
    parts_->temperature = 1;
  }

 private:
  struct Attempt {
    Committee committee;
    /// A column for each row: its features, and the pupil's squared errors.
    Matrix features;
    Matrix misses = {};
    /// What the pupil adds to each output's loss, as a share of it.
    Vector added = {};
    bool has_room_for_doubt = false;
  };

  const FitOptions& options() const { return data_->options(); }
  bool classifies() const { return data_->classifies(); }
  bool has_trends() const { return data_->encoding().targets[0].has_trends(); }

  /// The fewest first. Those of the plain linear model always keep the limit.
  std::vector<std::vector<Feature>> feature_sets() const {
    std::vector<std::vector<Feature>> sets{without_bins(view_.features)};
    if (sets[0] != view_.features) sets.push_back(view_.features);
    std::erase_if(sets, [&](const std::vector<Feature>& features) {
      return (std::ssize(features) + 1) * losses_.size() > options().max_weights;
    });
    if (sets.empty()) sets.push_back(all_features(data_->inputs(), InputScale::tamed));
    return sets;
  }

  /// The real rows, and the made-up ones inside the domain, in a random order.
  void find_near_rows() {
    const Panel<const double> raw = raw_.view();
    const Domain& domain = parts_->domain;
    const std::vector<double> distances =
        distances_from(domain, encoded(domain.features, data_->encoding(), raw).view());
    for (Index p = 0; p < raw.cols; ++p) {
      if (p >= real_rows_ && !is_near(distances[p])) continue;
      near_.push_back(p);
      std::swap(near_.back(), near_[random_.below(std::ssize(near_))]);
    }
  }

  /// Each output over its held-out error, so that all count alike; or the classes' probabilities.
  Matrix values_to_teach() const {
    if (!classifies()) return teacher_.values.array().colwise() * scales().array();
    Buffer<double> scores = to_buffer(panel(Matrix(teacher_.values / parts_->temperature)));
    softmax(scores.view());
    return to_matrix(scores.view());
  }
  Vector scales() const { return (losses_.minCoeff() / losses_.array()).sqrt(); }

  std::optional<Attempt> attempt(const std::vector<Feature>& features, Index most_weights,
                                 double share) {
    Attempt result{view_, to_matrix(encoded(features, data_->encoding(), raw_.view()).view())};
    result.committee.features = features;
    // Under a tight limit every weight goes to the values.
    const Index for_doubt = variance_weights(std::ssize(features), losses_.size());
    result.has_room_for_doubt = !classifies() && !has_trends() &&
                                options().max_weights >= 5 * for_doubt &&
                                most_weights >= 2 * for_doubt;
    if (result.has_room_for_doubt) most_weights -= for_doubt;

    const Matrix relative =
        columns_of(teacher_.ignorance, near_).array().colwise() / losses_.array();
    const Vector doubts = means_of_columns(relative).cwiseAbs2();
    auto [rows, weights] = rows_worth_teaching(doubts, 1, random_);
    for (Index& row : rows) row = near_[row];
    const Matrix x = columns_of(result.features, rows);
    const Matrix y = columns_of(values_to_teach(), rows);
    const Lesson lesson{panel(x), panel(y), weights.data(), classifies()};

    Syllabus syllabus = Syllabus::of(options());
    syllabus.topologies = growing_sizes(x.rows(), y.rows(), most_weights);
    syllabus.goal = share * losses_.minCoeff();
    syllabus.work = FitTuning::compaction_work * Plan(*data_, raw_.rows() + y.rows()).work;
    syllabus.escapes = true;
    syllabus.trends = data_->trends(result.committee);
    syllabus.supervisor = supervisor_;
    const std::optional<Pupil> pupil = teach(lesson, syllabus);
    if (!pupil) return {};
    Network& network = result.committee.members.emplace_back(pupil->network);
    if (classifies()) {
      result.added = Vector::Constant(1, pupil->error / losses_[0]);
      return result;
    }
    scale_outputs(network, scales().cwiseInverse());
    result.misses = (outputs_of(network, panel(result.features)) - teacher_.values).cwiseAbs2();
    result.added = means_on_test(lesson, columns_of(result.misses, rows)).cwiseQuotient(losses_);
    return result;
  }

  /// The teacher's ignorance and the pupil's own errors become the taught variance. Without that,
  /// their means join the noise.
  void restate_intervals(Attempt& attempt) const {
    Committee& pupil = attempt.committee;
    if (attempt.has_room_for_doubt) {
      std::vector<Index> some = near_;
      some.resize(std::min<std::size_t>(some.size(), FitTuning::lesson_rows / 2));
      pupil.log_variance =
          teach_variances(panel(columns_of(attempt.features, some)),
                          Variances::of(columns_of(teacher_.ignorance + attempt.misses, some)),
                          mean_of(losses_), Syllabus::of(options()), Doubt::rough);
    }
    for (Index m = 0; m < losses_.size(); ++m) {
      IntervalRule& rule = pupil.outputs[m].interval;
      // A teacher is surest at the real rows, and least sure at some made-up ones.
      const Vector some = teacher_.ignorance(m, near_);
      const double usual = std::max(mean_of(teacher_.ignorance.row(m).head(real_rows_)),
                                    2 * RobustSpread::of({some.begin(), some.end()}).centre) +
                           gaussian_shortfall(rule) * attempt.added[m] * losses_[m];
      for (double& noise : rule.noise) noise += pupil.log_variance ? 0 : usual;
      rule.spread_weight = 1;
      rule.leverage_weight = 0;
      if (has_trends()) rule.steady();
    }
  }

  void restate_summary(const Architecture& shape, const Vector& added) {
    FitSummary& summary = parts_->summary;
    summary.choice = concat(shape.depth() > 0 ? "one network of " + describe(shape) : "linear",
                            ", taught by: ", summary.choice);
    if (classifies()) summary.error[0] *= 1 + added[0];
    for (Index m = 0; m < std::ssize(view_.outputs); ++m) {
      const Index target = view_.outputs[m].target;
      const double least = std::sqrt(least_loss) * parts_->encoding.targets[target].deviation;
      const double more = std::max(summary.error[target], least) * std::sqrt(added[m]);
      for (auto* errors :
           {&summary.error, &summary.error_at_levels, &summary.error_with_set_aside}) {
        if (!errors->empty()) (*errors)[target] = std::hypot((*errors)[target], more);
      }
    }
  }

  /// An exact target need not hold the others' pupil to more than this.
  static constexpr double least_loss = 1e-10;

  const FitData* data_;
  Supervisor* supervisor_;
  ModelParts* parts_;
  Committee view_;
  Random random_{options().seed};
  Vector losses_;  ///< for each of the pupil's outputs
  // These have a column for each row, the real ones first.
  Index real_rows_ = 0;
  Buffer<double> raw_;
  Assessed teacher_;
  std::vector<Index> near_;
};

}  // namespace accrete::detail
