#pragma once

// Raw rows as a committee's networks see them.

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "accrete/fit/prepare/row_weights.hpp"
#include "accrete/model/committee.hpp"
#include "accrete/objective/masked_error.hpp"

namespace accrete::detail {

/// Features, and mapped targets or an indicator for each class. A missing target is marked for
/// `MaskedSquaredError`, unless the row has no other: then the row has no weight.
class EncodedRows final : public RowSource {
 public:
  /// `view` is a committee that need not have members. The encoding is borrowed.
  EncodedRows(Rows raw, const Committee& view, const Encoding& encoding, RowWeights weights = {})
      : RowSource(raw->rows(), std::ssize(view.features),
                  encoding.classifies() ? encoding.outputs() : std::ssize(view.outputs),
                  raw->team()),
        raw_(std::move(raw)),
        encoding_(&encoding),
        features_(view.features),
        weights_(std::move(weights)) {
    for (const Output& output : view.outputs)
      targets_.emplace_back(output.target, output.map.inverse());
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
    }
  }

 private:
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
};

}  // namespace accrete::detail
