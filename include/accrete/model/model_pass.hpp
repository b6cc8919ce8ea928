#pragma once

// Evaluates a whole model on blocks of patterns.

#include <utility>
#include <vector>

#include "accrete/model/committee_pass.hpp"
#include "accrete/model/parts.hpp"
#include "accrete/objective/losses.hpp"

namespace accrete::detail {

/// A model's parts, with the matrices rounded to the precision in which they are evaluated.
template <Real T>
struct RoundedParts {
  explicit RoundedParts(ModelParts exact)
      : parts(std::move(exact)),
        committees(parts.committees.begin(), parts.committees.end()),
        shapes(rounded_matrix<T>(parts.domain.shapes)) {}
  RoundedParts(const RoundedParts&) = delete;  // the committees point into the parts
  RoundedParts& operator=(const RoundedParts&) = delete;

  ModelParts parts;
  std::vector<RoundedCommittee<T>> committees;
  Buffer<T> shapes;
};

/// How far each channel's interval reaches at this level; nothing for a model without intervals.
inline std::vector<Reach> reaches_at(const ModelParts& parts, double level) {
  std::vector<Reach> reaches;
  if (!parts.has_intervals()) return reaches;
  reaches.resize(parts.encoding.channels());
  for (const Committee& committee : parts.committees) {
    for (const Output& output : committee.outputs)
      reaches[output.target] = output.interval.reach(level);
  }
  return reaches;
}

/// Panels have a pattern per column. Once built it neither allocates nor throws.
template <Real T>
class ModelPass {
 public:
  ModelPass(const RoundedParts<T>& model, Index capacity)
      : parts_(&model.parts),
        raw_(std::ssize(encoding().inputs), capacity),
        values_(encoding().channels(), capacity),
        ends_(4, capacity),
        domain_features_(parts_->domain.width(), capacity),
        statuses_(capacity),
        places_(values_.rows()),
        meter_(model.shapes.view(), parts_->domain.threshold, capacity) {
    committees_.reserve(model.committees.size());
    for (const RoundedCommittee<T>& committee : model.committees) {
      Index m = 0;
      for (const Output& output : committee.exact->outputs)
        places_[output.target] = {std::ssize(committees_), m++};
      committees_.emplace_back(committee, encoding(), capacity);
    }
    for (const Angle& angle : encoding().angles()) places_[angle.target].sine = angle.sine;
  }

  template <Real From>
  void load(Panel<const From> x) noexcept {
    count_ = x.cols;
    if (x.step == 1) {
      for (Index i = 0; i < x.rows; ++i) convert(x[i], count_, raw()[i]);
    } else {
      copy(x, raw());
    }
    check_inputs(encoding(), raw(), statuses_.data());
  }

  /// Finds the values; for classes, the probabilities.
  void predict() noexcept {
    for (CommitteePass<T>& pass : committees_) pass.predict(raw());
    find_values();
  }

  /// `predict`, and all that intervals and the domain check need.
  void assess() noexcept {
    for (CommitteePass<T>& pass : committees_) pass.assess(raw());
    find_values();
    const Panel<double> features = domain_features_.view().columns(0, count_);
    encode(parts_->domain.features, encoding(), raw(), features);
    meter_.measure(features);
    for (Index p = 0; p < count_; ++p) statuses_[p] = at_distance(statuses_[p], distance(p));
  }

  Status status(Index p) const { return statuses_[p]; }
  T distance(Index p) { return meter_.distances()(0, p); }

  /// Of target m, or of class m.
  Uncertainty uncertainty(Index m, Index p) {
    if (encoding().classifies()) return committees_[0].uncertainty(m, p);
    return committees_[places_[m].committee].uncertainty(places_[m].output, p);
  }

  /// Target m in the user's units, or the probability of class m.
  double value(Index m, Index p) { return has_input(p) ? imputed_value(m, p) : missing; }

  /// The same, even without any input.
  double imputed_value(Index m, Index p) {
    const Panel<double> values = values_.view();
    const Index sine = places_[m].sine;
    return sine < 0 ? values(m, p)
                    : encoding().targets[m].circle.value(values(m, p), values(sine, p));
  }

  /// Finds the intervals of target m, which `ends` gives until the next call.
  void find_ends(Index m, const std::vector<Reach>& reaches) noexcept {
    const Index sine = places_[m].sine;
    if (sine < 0) return find_channel_ends(m, reaches);
    const Panel<double> ends = ends_.view();
    find_channel_ends(sine, reaches);
    for (Index p = 0; p < count_; ++p) ends(3, p) = ends(1, p) - ends(0, p);
    find_channel_ends(m, reaches);
    for (Index p = 0; p < count_; ++p) {
      const double half = encoding().targets[m].circle.half_width(
          values_.view()(m, p), values_.view()(sine, p), ends(1, p) - ends(0, p), ends(3, p));
      ends(0, p) = imputed_value(m, p) - half;
      ends(1, p) = imputed_value(m, p) + half;
    }
  }
  Interval ends(Index p) {
    if (!has_input(p)) return {missing, missing};
    return {ends_.view()(0, p), ends_.view()(1, p)};
  }

  /// The value of the most probable class.
  double label(Index p) {
    if (!has_input(p)) return missing;
    const Panel<T> scores = committees_[0].mean();
    Index best = 0;
    for (Index m = 1; m < scores.rows; ++m) best = scores(m, p) > scores(best, p) ? m : best;
    return encoding().classes[best].value;
  }

 private:
  /// Where a channel comes from.
  struct Place {
    Index committee = 0;
    Index output = 0;
    Index sine = -1;  ///< the other channel of a periodic target
  };

  const Encoding& encoding() const { return parts_->encoding; }
  Panel<double> raw() { return raw_.view().columns(0, count_); }
  bool has_input(Index p) const { return statuses_[p].trust != Trust::no_input; }

  void find_channel_ends(Index m, const std::vector<Reach>& reaches) {
    committees_[places_[m].committee].find_ends(places_[m].output, reaches[m], ends_.view());
  }

  void find_values() {
    const Panel<double> values = values_.view().columns(0, count_);
    for (CommitteePass<T>& pass : committees_) {
      for (Index m = 0; m < pass.mean().rows; ++m) {
        const Output* output = encoding().classifies() ? nullptr : &pass.committee().outputs[m];
        const Panel<double> row = values.row(output != nullptr ? output->target : m);
        // Whole packs, so that the padding is not mapped again and again
        convert(pass.mean()[m], padded<double>(count_), row.data);
        map(
            row,
            [&](auto u)
                ACCRETE_KERNEL { return output ? output->value(u) : u / parts_->temperature; },
            row);
      }
    }
    if (encoding().classifies()) softmax(values);
  }

  const ModelParts* parts_;
  Index count_ = 0;
  Buffer<double> raw_;
  Buffer<double> values_;  ///< a row for each channel
  Buffer<double> ends_;    ///< the low ones, the high ones, and scratch
  Buffer<double> domain_features_;
  std::vector<Status> statuses_;
  std::vector<Place> places_;
  std::vector<CommitteePass<T>> committees_;
  DomainMeter<T> meter_;
};

}  // namespace accrete::detail
