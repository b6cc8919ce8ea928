#pragma once

// Makes a model small: one network is taught what its committees predict, and a second, tiny one
// how unsure they are.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/plan.hpp"
#include "accrete/fit/learn_domain.hpp"
#include "accrete/fit/teaching/made_up_rows.hpp"
#include "accrete/fit/teaching/sizes.hpp"
#include "accrete/fit/teaching/teach.hpp"
#include "accrete/fit/teaching/teacher.hpp"

namespace accrete::detail {

class Compaction {
 public:
  /// `losses` are on held-out rows: each target's mean square in the networks' units, or the log
  /// loss.
  Compaction(const FitData& data, ModelParts& parts, const std::vector<double>& losses)
      : data_(&data), parts_(&parts), pupil_(merged_view(parts)) {
    if (weights_of(pupil_.features) > options().max_weights)
      pupil_.features = all_features(data.inputs(), InputScale::tamed);
    losses_ = Vector::Constant(data.encoding().outputs(), losses[0]);
    for (Index m = 0; m < std::ssize(pupil_.outputs); ++m)
      losses_[m] = std::max(losses[pupil_.outputs[m].target], least_loss);

    const Buffer<double> real = raw_inputs(*data.sample());
    const Buffer<double> raw =
        made_up_rows(data.encoding(), pupil_.features, real.view(),
                     real.cols() + std::max(real.cols(), FitTuning::lesson_rows), random_);
    real_rows_ = real.cols();
    features_ = to_matrix(encoded(pupil_.features, data.encoding(), raw.view()).view());
    teacher_ = assessed(parts, raw.view());
    find_near_rows(raw.view());
  }

  /// Leaves the model as it is if it keeps the limit, and no smaller network is nearly as good.
  void run() && {
    const bool fits = parts_->weights() <= options().max_weights;
    const Index most = fits ? parts_->weights() / 2 : options().max_weights;
    // Under a tight limit every weight goes to the values.
    const Index for_doubt = variance_weights(features_.rows(), losses_.size());
    const bool teaches_doubt = !classifies() && most >= 5 * for_doubt;
    const double share = options().smallest ? FitTuning::small_share : FitTuning::pupil_share;
    const Vector added = teach_values(most - (teaches_doubt ? for_doubt : 0), share);
    if (pupil_.members.empty() || (fits && mean_of(added) > 2 * share)) return;
    if (!classifies()) restate_intervals(added, teaches_doubt);
    restate_summary(added);
    parts_->committees = {std::move(pupil_)};
    parts_->temperature = 1;
  }

 private:
  const FitOptions& options() const { return data_->options(); }
  bool classifies() const { return data_->classifies(); }
  Index weights_of(const std::vector<Feature>& features) const {
    return (std::ssize(features) + 1) * data_->encoding().outputs();
  }

  /// The real rows, and the made-up ones inside the domain, in a random order.
  void find_near_rows(Panel<const double> raw) {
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

  /// Returns what the pupil adds to each output's loss, as a share of it.
  Vector teach_values(Index most_weights, double share) {
    const Matrix relative =
        columns_of(teacher_.ignorance, near_).array().colwise() / losses_.array();
    const Vector doubts = means_of_columns(relative).cwiseAbs2();
    auto [rows, weights] = rows_worth_teaching(doubts, 1, random_);
    for (Index& row : rows) row = near_[row];
    const Matrix x = columns_of(features_, rows);
    const Matrix y = columns_of(values_to_teach(), rows);
    const Lesson lesson{panel(x), panel(y), weights.data(), classifies()};

    Syllabus syllabus = Syllabus::of(options());
    syllabus.topologies = growing_sizes(x.rows(), y.rows(), most_weights);
    syllabus.goal = share * losses_.minCoeff();
    syllabus.work = FitTuning::compaction_work * Plan(*data_, x.rows() + y.rows()).work;
    syllabus.escapes = true;
    const std::optional<Pupil> pupil = teach(lesson, syllabus);
    if (!pupil) return {};
    pupil_.members = {pupil->network};
    if (classifies()) return Vector::Constant(1, pupil->error / losses_[0]);
    scale_outputs(pupil_.members[0], scales().cwiseInverse());
    misses_ = (outputs_of(pupil_.members[0], panel(features_)) - teacher_.values).cwiseAbs2();
    return means_on_test(lesson, columns_of(misses_, rows)).cwiseQuotient(losses_);
  }

  /// The teacher's ignorance and the pupil's own errors become the taught variance. Without that,
  /// their means join the noise.
  void restate_intervals(const Vector& added, bool teaches_doubt) {
    if (teaches_doubt) {
      const Matrix variances = teacher_.ignorance + misses_;
      const std::vector<Index> some(near_.begin(),
                                    near_.begin() + std::min<Index>(std::ssize(near_), 4000));
      pupil_.log_variance =
          teach_variances(panel(columns_of(features_, some)), columns_of(variances, some),
                          mean_of(losses_), Syllabus::of(options()), Doubt::rough);
    }
    for (Index m = 0; m < added.size(); ++m) {
      IntervalRule& rule = pupil_.outputs[m].interval;
      const double usual = mean_of(teacher_.ignorance.row(m).head(real_rows_)) +
                           gaussian_shortfall(rule) * added[m] * losses_[m];
      for (double& noise : rule.noise) noise += pupil_.log_variance ? 0 : usual;
      rule.spread_weight = 1;
      rule.leverage_weight = 0;
    }
  }

  void restate_summary(const Vector& added) {
    FitSummary& summary = parts_->summary;
    const Architecture& shape = pupil_.members[0].architecture;
    summary.choice = concat(shape.depth() > 0 ? "one network of " + describe(shape) : "linear",
                            ", taught by: ", summary.choice);
    for (Index m = 0; m < added.size(); ++m) {
      const Index target = classifies() ? 0 : pupil_.outputs[m].target;
      const double factor = classifies() ? 1 + added[m] : std::sqrt(1 + added[m]);
      const double before = std::exchange(summary.error[target], factor * summary.error[target]);
      for (std::vector<double>* others :
           {&summary.error_at_levels, &summary.error_with_set_aside}) {
        if (!others->empty())
          (*others)[target] = std::hypot((*others)[target], before * std::sqrt(added[m]));
      }
    }
  }

  /// An exact target need not hold the others' pupil to more than this.
  static constexpr double least_loss = 1e-10;

  const FitData* data_;
  ModelParts* parts_;
  Committee pupil_;
  Random random_{options().seed};
  Vector losses_;  ///< for each of the pupil's outputs
  // These have a column for each row, the real ones first.
  Index real_rows_ = 0;
  Matrix features_;
  Assessed teacher_;
  Matrix misses_;  ///< the pupil's squared errors
  std::vector<Index> near_;
};

}  // namespace accrete::detail
