#pragma once

#include <vector>

#include "accrete/core/list.hpp"
#include "accrete/core/pointers.hpp"
#include "accrete/fit/candidates/member.hpp"
#include "accrete/fit/prepare/encoded_rows.hpp"
#include "accrete/fit/prepare/usable_rows.hpp"
#include "accrete/model/continuation.hpp"
#include "accrete/model/insight.hpp"
#include "accrete/model/target_fences.hpp"

namespace accrete::detail {

/// The user's rows in the forms that a fit needs: encoded, split and sampled.
class FitData {
 public:
  /// Stands for "no fold": all the usable rows.
  static constexpr Index everything = -1;

  ACCRETE_LAZY FitData(Rows raw, const FitOptions& options)
      : raw_(std::move(raw)), options_(&options) {
    const double heaviest = largest_weight(*raw_);
    weight_scale_ = ratio(1, heaviest);
    raw_->team().together([&] {
      check(options, *raw_);
      usable_ = find_usable_rows(*raw_, options, 1e-6 * heaviest);
    });
    Rows usable = sample_usable_rows();
    wild_rows_ = options.classes ? 0 : drop_wild_targets(*raw_, *sample_, usable_);
    if (wild_rows_ > 0) usable = sample_usable_rows();
    encodings_ = learn_encodings(*usable, *sample_, options);
    if (options.start != nullptr) {
      encodings_.plain = widened(options.start->encoding, encodings_.plain, options);
      encodings_.warped = Encoding(encodings_.plain);
    }
    require_none_or(std::ssize(encodings_.plain.classes), options.class_weights.size(),
                    "class_weights");
    find_whitening();
    folds_ =
        Owned(new Folds(*raw_, usable_, options, raw_->team().any(!options.order.empty()) ? 5 : 8));
  }

  Index rows() const { return rows_; }
  /// Left out for a target far from all others, and for want of something.
  Index wild_rows() const { return wild_rows_; }
  Index rows_left_out() const { return raw_->all_rows() - rows_ - wild_rows_; }
  const Encodings& encodings() const { return encodings_; }
  const Folds& folds() const { return *folds_; }
  bool classifies() const { return options_->classes; }

  /// A fair sample of at most `count` encoded rows, the same in every process.
  ACCRETE_LAZY Rows sample(const Encoding& encoding, Index count) const {
    return cached<double>(encoded(head(sample_, count), encoding));
  }

  /// Whether some features are so correlated that recipes may ask for decorrelated ones.
  bool correlated() const { return whitening_.input_mix.size() > 0; }

  /// The rows that a fold trains on, at most `most` of them.
  ACCRETE_LAZY TrainingSet training_set(Index fold, const Encoding& encoding, Index most,
                                        Precision precision) const {
    const Rows rows = encoded(spread(raw_rows(fold), most), encoding);
    TrainingSet set{
        .plain = precision == Precision::single ? cached<float>(rows) : cached<double>(rows),
        .loss = classifies() ? &loss_table<CrossEntropy> : &loss_table<SquaredError>,
        .threads = options_->threads};
    if (correlated() && &encoding == &encodings_.warped) {
      set.decorrelated = cached<float>(mapped(rows, whitening_));
      set.whitening = &whitening_;
    }
    return set;
  }

  /// The raw rows that a fold holds out, or a sample of them, the same in every process.
  ACCRETE_LAZY Rows held_out_rows(Index fold) const {
    return replicate(*spread(
        rows_where(raw_, [&](Index row) { return folds_->holds_out(fold, row); }), sample_rows()));
  }

  /// Adds what some networks predict for held-out rows. `trained_on` is what they have seen.
  ACCRETE_LAZY void predict(HeldOut& held_out, const Encoding& encoding,
                            std::vector<Network> members, const Rows& raw,
                            const Rows& trained_on) const {
    const Index first = held_out.rows();
    held_out.add(bare_model(encoding, std::move(members), trained_on), *raw);
    for (Index p = first; p < held_out.rows(); ++p) {
      held_out.weights.data()[p] *=
          weight_scale_ * (options_->class_weights.empty()
                               ? 1
                               : options_->class_weights.data()[held_out.true_class(p)]);
    }
  }

  /// A model that is not yet calibrated and has no domain.
  ACCRETE_LAZY static ModelParts bare_model(const Encoding& encoding, std::vector<Network> members,
                                            const Rows& trained_on) {
    ModelParts parts{encoding, std::move(members)};
    if (!encoding.classifies()) {
      const Index basis = parts.members[0].architecture.output().fan_in();
      parts.laplace = laplace_factor(parts.members[0], head(trained_on, 1024 + 8 * basis),
                                     trained_on->all_rows());
    }
    return parts;
  }

 private:
  Index sample_rows() const {
    return std::clamp<Index>(1'000'000 / raw_->fields(), 1000,
                             options_->effort == Effort::quick ? 4096 : 16384);
  }

  ACCRETE_LAZY Rows raw_rows(Index fold) const {
    return rows_where(raw_, [&](Index row) {
      return fold == everything ? usable_[row] : folds_->trains_on(fold, row);
    });
  }

  ACCRETE_LAZY Rows encoded(Rows raw, const Encoding& encoding) const {
    return make_rows<EncodedRows>(std::move(raw), encoding, weight_scale_, options_->class_weights);
  }

  ACCRETE_LAZY Rows sample_usable_rows() {
    Rows usable = raw_rows(everything);
    rows_ = usable->all_rows();
    require(
        rows_ >= 4,
        "fit needs at least 4 rows with a target and an input, to tell how well it did; there are ",
        rows_);
    sample_ = replicate(*spread(usable, sample_rows()));
    return usable;
  }

  ACCRETE_LAZY void find_whitening() {
    const Encoding& encoding = encodings_.warped;
    if (encoding.features() > 128 || rows_ < 60 * encoding.features()) return;
    const Rows rows = sample(encoding, 4096);
    const NumericInputs numeric(encoding, std::vector<double>(encoding.inputs.size()), 128);
    const Vector inflation = variance_inflation(rows, numeric.features);
    if (std::none_of(inflation.data(), inflation.data() + inflation.size(),
                     [](double v) { return v > 30; }))
      return;
    InputWhitening found = InputWhitening::of(rows, 1e-4, 1);
    whitening_ = {.input_centre = std::move(found.mean),
                  .input_scale = std::move(found.scale),
                  .input_mix = std::move(found.mix)};
  }

  Rows raw_;
  const FitOptions* options_;
  List<bool> usable_;
  Index rows_ = 0;
  Index wild_rows_ = 0;
  Rows sample_;
  Encodings encodings_;
  double weight_scale_ = 1;
  Owned<Folds> folds_;
  AffineMap whitening_;
};

/// A committee of one.
ACCRETE_LAZY std::vector<Network> alone(Network network) {
  std::vector<Network> members;
  members.push_back(std::move(network));
  return members;
}

/// One row's part in the error that candidates are compared by.
inline double row_loss(const HeldOut& held_out, Index p, bool classes) {
  return classes ? held_out.log_loss(p, 1) : held_out.squared_error(p);
}

ACCRETE_LAZY double mean_loss(const HeldOut& held_out, bool classes) {
  return held_out.mean([&](Index p) { return row_loss(held_out, p, classes); });
}

}  // namespace accrete::detail
