#pragma once

// Raw rows as a committee's networks see them.

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "accrete/core/indices.hpp"
#include "accrete/fit/prepare/row_weights.hpp"
#include "accrete/model/committee.hpp"
#include "accrete/objective/masked_error.hpp"

namespace accrete::detail {

/// Which of the raw rows' slopes networks are to see, and how much they count.
struct SlopeUse {
  /// A slope counts as the change that it makes over so many deviations of its feature. 0 for none.
  double step = 0;
  /// For each raw slope, the size beyond which it is not believed. Below 0 it is not used at all.
  std::vector<double> limits = {};
};

/// A view's slopes, each with the place of the raw one that it comes from.
struct ViewSlopes {
  std::vector<Slope> slopes;
  std::vector<Index> sources;

  static ViewSlopes of(const RowSource& raw, const Committee& view, const SlopeUse& use) {
    ViewSlopes all;
    for (Index m = 0; m < std::ssize(view.outputs) && use.step > 0; ++m) {
      for (Index place = 0; place < std::ssize(use.limits); ++place) {
        const Slope& given = raw.slopes()[place];
        if (given.output != view.outputs[m].target || use.limits[place] < 0) continue;
        Slope own{m, first_indices(std::ssize(view.features))};
        std::erase_if(own.inputs, [&](Index f) {
          return view.features[f].input != given.inputs[0] ||
                 view.features[f].kind != Feature::Kind::number;
        });
        if (own.inputs.empty()) continue;
        all.slopes.push_back(std::move(own));
        all.sources.push_back(place);
      }
    }
    return all;
  }
};

/// Features, and mapped targets or an indicator for each class. A missing target is marked for
/// `MaskedSquaredError`, unless the row has no other: then the row has no weight.
class EncodedRows final : public RowSource {
 public:
  /// `view` is a committee that need not have members. The encoding is borrowed.
  EncodedRows(const Rows& raw, const Committee& view, const Encoding& encoding,
              RowWeights weights = {}, const SlopeUse& use = {})
      : EncodedRows(raw, view, encoding, std::move(weights), use, ViewSlopes::of(*raw, view, use)) {
  }

  Index scratch_rows() const override { return fields() + raw_->fields() + raw_->scratch_rows(); }

  using RowSource::read;
  void read(Selection selection, Panel<double> block, Panel<double> scratch) const override {
    const Panel<double> raw = take(scratch, raw_->fields(), selection.count);
    raw_->read(selection, raw, scratch);
    // Stale padding could hold a missing value.
    fill(raw.columns(raw.cols, padded<double>(raw.cols) - raw.cols), 0);
    encode(features_, *encoding_, raw.slice(raw_->outputs() + 1, raw_->inputs()),
           block.slice(outputs() + 1, inputs()));
    convert(raw[raw_->outputs()], raw.cols, block[outputs()]);
    if (encoding_->classifies()) {
      fill_packs(block.slice(0, outputs()), 0);
      for (Index p = 0; p < block.cols; ++p) block(encoding_->class_of(raw(0, p)), p) = 1;
    } else {
      encode_targets(raw, block);
      encode_slopes(raw, slope_part(*this, block));
    }
  }

 private:
  EncodedRows(Rows raw, const Committee& view, const Encoding& encoding, RowWeights weights,
              SlopeUse use, ViewSlopes slopes)
      : RowSource(raw->rows(), std::ssize(view.features),
                  encoding.classifies() ? encoding.outputs() : std::ssize(view.outputs),
                  raw->team(), std::move(slopes.slopes)),
        raw_(std::move(raw)),
        encoding_(&encoding),
        features_(view.features),
        weights_(std::move(weights)),
        use_(std::move(use)),
        slope_sources_(std::move(slopes.sources)) {
    for (const Output& output : view.outputs)
      targets_.emplace_back(output.target, output.map.inverse());
  }

  /// By the chain rule, Σ φ′(x)·∂u/∂φ = u′(y)·dy/dx over the features φ of x. Both sides are
  /// scaled so that the rates make one step. A slope needs its row's value, and is set aside with
  /// it.
  void encode_slopes(Panel<double> raw, Panel<double> fields) const {
    auto source = slope_sources_.begin();
    for_each_slope(slopes(), fields, [&](const Slope& slope, Panel<double> own) {
      const Index place = *source++;
      const Panel<double> given = slope_part(*raw_, raw).slice(2 * place, 2);
      const auto& [target, to_network] = targets_[slope.output];
      const Index input = features_[slope.inputs[0]].input;
      const double* x = raw[raw_->outputs() + 1 + input];
      for (Index p = 0; p < own.cols; ++p) {
        const double stretch = to_network.slope(raw(target, p));
        own(0, p) = stretch * given(0, p);
        double length = 0;
        for (Index k = 1; k < own.rows; ++k) {
          own(k, p) = features_[slope.inputs[k - 1]].slope(encoding_->inputs[input], x[p]);
          length = std::hypot(length, own(k, p));
        }
        const bool known = given(1, p) != 0 && std::abs(given(0, p)) <= use_.limits[place] &&
                           stretch != 0 && is_finite(own(0, p));
        for (Index k = 0; k < own.rows; ++k)
          own(k, p) = known ? ratio(use_.step * own(k, p), length) : 0;
      }
    });
  }

  void encode_targets(Panel<double> raw, Panel<double> block) const {
    std::array<Index, block_rows> absent{};
    for (Index m = 0; m < outputs(); ++m) {
      const auto& [target, to_network] = targets_[m];
      map(block.row(m), to_network, raw.row(target));
      find_non_finite<double>(raw.row(target), [&](Index, Index p) {
        block(m, p) = MaskedSquaredError::absent;
        if (++absent[p] == outputs()) fill(block.slice(0, outputs() + 1).columns(p, 1), 0);
      });
    }
    weights_.to_precisions(targets_[0].second.curve, raw.row(0), block.row(outputs()));
  }

  Rows raw_;
  const Encoding* encoding_;
  std::vector<Feature> features_;
  std::vector<std::pair<Index, ScalarMap>> targets_;
  RowWeights weights_;
  SlopeUse use_;
  std::vector<Index> slope_sources_;
};

}  // namespace accrete::detail
