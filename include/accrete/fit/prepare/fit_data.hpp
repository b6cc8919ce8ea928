#pragma once

// The first step of a fit: the user's rows, surveyed, dealt into folds and sampled.

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "accrete/fit/prepare/earlier_model.hpp"
#include "accrete/fit/prepare/encoded_rows.hpp"
#include "accrete/fit/prepare/folds.hpp"
#include "accrete/fit/prepare/prepared_rows.hpp"
#include "accrete/fit/prepare/usable_rows.hpp"

namespace accrete::detail {

/// The inputs of some raw rows, a pattern per column.
inline Buffer<double> raw_inputs(const RowSource& rows) {
  const Buffer<double> fields = read_all<double>(rows);
  return to_buffer(fields.view().slice(rows.outputs() + 1, rows.inputs()));
}

/// All rows that it gives are raw, with importances for weights, and hold only usable ones.
class FitData {
 public:
  /// Stands for "no fold": all the usable rows.
  static constexpr Index everything = -1;

  /// With `blocks` at 0 it chooses their number.
  FitData(Rows raw, const FitOptions& options, Index blocks = 0)
      : raw_(std::move(raw)), options_(&options) {
    team().together([&] {
      check(options, *raw_);
      declared_ = declared_columns(options, raw_->inputs(), raw_->outputs());
      usable_ = find_usable_rows(*raw_, declared_, options);
    });
    raw_ = with_slopes(raw_, options.derivatives, filled(raw_->inputs(), 1));
    slope_limits_.assign(raw_->slopes().size(), huge);
    survey();
    prepare({});
    Committee plain{features(InputScale::tamed), outputs(all_targets(), Curve::identity)};
    const bool discrete = std::all_of(targets_.begin(), targets_.end(), [&](const TargetFacts& t) {
      return t.mode_share >= 2 / settings();  // one value is shared by several settings
    });
    const Observations observations(encoded(select(prepared_, everything), plain), settings(),
                                    discrete);
    independent_share_ = observations.independent_share();
    folds_.emplace(team(), usable_, observations, options, blocks);
    sample_blocks_ = sample_labels([&](Index row) { return folds_->block(row); });
  }
  FitData(const FitData&) = delete;  // the rows point to the encoding
  FitData& operator=(const FitData&) = delete;

  /// From now on these cells count as missing, and every view has these features too.
  void revise(std::vector<SetAside> cells, std::vector<Feature> more_features) {
    more_features_ = std::move(more_features);
    has_glitches_ = !cells.empty();
    prepare(std::move(cells));
  }

  /// From now on, this slope of the raw rows counts only where it is no larger; or nowhere.
  void limit_slope(Index place, double size) { slope_limits_[place] = size; }
  void forget_slope(Index place) { slope_limits_[place] = -1; }

  const FitOptions& options() const { return *options_; }
  const Team& team() const { return raw_->team(); }
  bool classifies() const { return options_->classes; }
  /// Whether cells have been set aside, or a target has a value that noise would not reach.
  bool may_have_glitches() const {
    return has_glitches_ ||
           (!classifies() &&
            std::any_of(targets_.begin(), targets_.end(), [](const TargetFacts& t) {
              return t.most - t.least > FitTuning::wild_range * t.deviation;
            }));
  }
  Index rows() const { return rows_; }
  Index rows_left_out() const { return raw_->all_rows() - rows_; }
  /// Of the rows, those that are not copies of others.
  double independent_share() const { return independent_share_; }
  const Encoding& encoding() const { return encoding_; }
  const std::vector<InputFacts>& inputs() const { return inputs_; }
  const std::vector<TargetFacts>& targets() const { return targets_; }
  std::vector<Index> all_targets() const { return first_indices(std::ssize(targets_)); }
  const Folds& folds() const { return *folds_; }

  std::vector<Feature> features(InputScale scale) const {
    std::vector<Feature> all = all_features(inputs_, scale);
    all.insert(all.end(), more_features_.begin(), more_features_.end());
    return all;
  }

  /// Each target on this scale if it can be. A classifier has no outputs.
  std::vector<Output> outputs(const std::vector<Index>& targets, Curve curve) const {
    std::vector<Output> all;
    if (classifies()) return all;
    for (const Index m : targets) all.push_back(targets_[m].output_on(curve));
    return all;
  }

  /// Without a `slope_step` the rows have no slopes: see `SlopeUse`.
  Rows encoded(const Rows& raw, const Committee& view, double slope_step = 0) const {
    return make_rows<EncodedRows>(raw, view, encoding_, weights_,
                                  SlopeUse{slope_step, slope_limits_});
  }

  /// The places of a target's slopes that are in use, among those of the raw rows.
  std::vector<Index> slopes_of(Index target) const {
    std::vector<Index> own = first_indices(std::ssize(slope_limits_));
    std::erase_if(own, [&](Index place) {
      return raw_->slopes()[place].output != target || slope_limits_[place] < 0;
    });
    return own;
  }
  bool has_slopes(const Committee& view) const {
    return std::any_of(view.outputs.begin(), view.outputs.end(),
                       [&](const Output& o) { return !slopes_of(o.target).empty(); });
  }
  bool has_slopes() const {
    return std::any_of(slope_limits_.begin(), slope_limits_.end(),
                       [](double size) { return size >= 0; });
  }

  /// For each feature of a view whose targets share their trends.
  std::vector<int> trends(const Committee& view) const {
    return trends_of(view.features,
                     encoding_.targets[view.outputs.empty() ? 0 : view.outputs[0].target]);
  }

  /// The rows that a fold trains on, at most `most` of them, `spread`.
  Rows training(Index fold, Index most) const { return spread(select(prepared_, fold), most); }

  /// A fair sample, the same in every process; or that part of it which a fold trains on.
  Rows sample(Index fold = everything) const {
    if (fold == everything) return sample_;
    Rows part = rows_where(sample_, [&](Index p) {
      return folds_->trains_on_block(fold, static_cast<Index>(sample_blocks_[p]));
    });
    return part->rows() > 0 ? part : sample_;
  }

  /// The rows that a fold holds out, or a sample of them, the same in every process.
  Rows held_out(Index fold) const {
    const std::scoped_lock lock(held_out_mutex_);
    if (std::ssize(held_out_) <= fold) held_out_.resize(fold + 1);
    if (!held_out_[fold]) held_out_[fold] = held_out_of(prepared_, fold);
    return held_out_[fold];
  }

  // For looking at single rows

  /// This process's rows as the user gave them, usable or not.
  const Rows& given() const { return raw_; }
  bool is_usable(Index row) const { return usable_[row]; }
  const RowWeights& weights() const { return weights_; }

  /// A function of this process's row, for each row of the `sample`.
  std::vector<double> sample_labels(std::function<double(Index)> label) const {
    return values_of(*sample_of(make_rows<LabelRows>(*raw_, std::move(label))));
  }

  /// The team-wide numbers of the rows in `held_out`.
  std::vector<double> held_out_numbers(Index fold) const {
    const auto number = [first = raw_->first_row()](Index row) { return first + row; };
    return values_of(*held_out_of(make_rows<LabelRows>(*raw_, number), fold));
  }

 private:
  static std::vector<double> values_of(const RowSource& labels) {
    const Buffer<double> all = read_all<double>(labels);
    return {all.view()[0], all.view()[0] + all.cols()};
  }

  /// The combinations that categories and flags allow; `huge` if there are other numbers.
  double settings() const {
    double count = 1;
    for (const InputFacts& input : inputs_) {
      if (input.scales && input.levels.size() != 2) return huge;
      const std::size_t values =
          input.scales ? 2 : std::max<std::size_t>(input.column.levels.size(), 1);
      count = std::min(count * static_cast<double>(values), 1e18);
    }
    return count;
  }

  Index sample_rows() const {
    const bool quick = options_->effort == Effort::quick;
    return std::clamp(FitTuning::sample_cells / raw_->fields(), FitTuning::least_sample_rows,
                      quick ? FitTuning::quick_sample_rows : FitTuning::sample_rows);
  }

  Rows select(const Rows& source, Index fold) const {
    return rows_where(source, [&](Index row) -> bool {
      return fold == everything ? usable_[row] : folds_->trains_on(fold, row);
    });
  }
  Rows sample_of(const Rows& source) const {
    return replicate(*spread(select(source, everything), sample_rows()));
  }
  Rows held_out_of(const Rows& source, Index fold) const {
    const auto is_held_out = [&](Index row) { return folds_->holds_out(fold, row); };
    return replicate(*spread(rows_where(source, is_held_out), sample_rows()));
  }

  void survey() {
    const Rows usable = select(raw_, everything);
    rows_ = usable->all_rows();
    require(rows_ >= 4, "fit needs at least 4 rows with a target and an input, to tell how well ",
            "it did; there are ", rows_);
    sample_ = sample_of(raw_);
    inputs_ = survey_inputs(*usable, *sample_, declared_);
    targets_ = survey_targets(*usable, *sample_, declared_);
    encoding_ = encoding_of(declared_, inputs_, targets_, classifies());
    if (classifies()) encoding_.classes = find_classes(*usable, *options_);
    if (options_->start != nullptr) encoding_ = merged_encoding(encoding_, inputs_, *options_);
    require_none_or(std::ssize(encoding_.classes), options_->class_weights.size(), "class_weights");
    weights_ = RowWeights::of(*sample_, !classifies() && targets_[0].least > 0);
    weights_.by_class = options_->class_weights;
  }

  void prepare(std::vector<SetAside> cells) {
    const bool revised = prepared_ != nullptr;
    prepared_ = make_rows<PreparedRows>(raw_, encoding_, weights_, std::move(cells));
    sample_ = sample_of(prepared_);
    held_out_.clear();
    if (!revised) return;
    targets_ = survey_targets(*select(prepared_, everything), *sample_, declared_);
    if (options_->start == nullptr)
      encoding_.targets = encoding_of(declared_, {}, targets_, classifies()).targets;
  }

  Rows raw_;
  const FitOptions* options_;
  Encoding declared_;
  std::vector<bool> usable_;
  std::vector<double> slope_limits_;  ///< as in `SlopeUse`
  bool has_glitches_ = false;
  Index rows_ = 0;
  double independent_share_ = 1;
  std::vector<InputFacts> inputs_;
  std::vector<TargetFacts> targets_;
  Encoding encoding_;
  RowWeights weights_;
  std::vector<Feature> more_features_;
  Rows prepared_;
  Rows sample_;
  std::vector<double> sample_blocks_;
  std::optional<Folds> folds_;
  mutable std::vector<Rows> held_out_;  ///< filled on demand, from any thread
  mutable std::mutex held_out_mutex_;
};

/// For each number that a committee sees, its first feature; a straight one if it is periodic.
inline std::vector<Feature> number_features_of(const Committee& committee, const FitData& data) {
  std::vector<Feature> numbers;
  for (const Feature& feature : committee.features) {
    const bool first = numbers.empty() || feature.input > numbers.back().input;
    if (first && data.inputs()[feature.input].scales && feature.map.scale != 0 &&
        feature.kind == Feature::Kind::number)
      numbers.push_back(feature);
  }
  for (Feature& number : numbers) {
    if (number.map.curve == Curve::sine) number.map = data.inputs()[number.input].scales->held;
  }
  return numbers;
}

}  // namespace accrete::detail
