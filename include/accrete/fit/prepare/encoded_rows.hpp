#pragma once

#include <vector>

#include "accrete/model/encoding.hpp"

namespace accrete::detail {

/// Raw rows as the networks see them: features, and scaled targets or an indicator for each class.
class EncodedRows final : public RowSource {
 public:
  /// `weight_scale` keeps the row weights within the range of float.
  ACCRETE_LAZY EncodedRows(Rows raw, Encoding encoding, double weight_scale,
                           std::vector<double> class_weights)
      : RowSource(raw->rows(), encoding.features(), encoding.outputs(), raw->team()),
        raw_(std::move(raw)),
        encoding_(std::move(encoding)),
        weight_scale_(weight_scale),
        class_weights_(std::move(class_weights)) {}

  Index scratch_rows() const override { return fields() + raw_->fields() + raw_->scratch_rows(); }

  using RowSource::read;
  void read(Selection selection, Panel<double> block, Panel<double> scratch) const override {
    const Panel<double> raw = take(scratch, raw_->fields(), selection.count);
    raw_->read(selection, raw, scratch);
    // Stale padding could hold a missing value.
    fill(raw.columns(raw.cols, padded<double>(raw.cols) - raw.cols), 0);
    encode(encoding_, raw.slice(raw_->outputs() + 1, raw_->inputs()),
           block.slice(outputs() + 1, inputs()));
    const Panel<double> weights = block.row(outputs());
    map(
        weights, [&](Pack<double> w) { return w * weight_scale_; }, raw.row(raw_->outputs()));
    if (encoding_.classifies()) {
      map(block.slice(0, outputs()), [] { return 0; });
      for (Index p = 0; p < block.cols; ++p) {
        const Index label = encoding_.class_of(raw(0, p));
        block(label, p) = 1;
        if (!class_weights_.empty())
          weights(0, p) *= class_weights_[static_cast<std::size_t>(label)];
      }
      return;
    }
    for (Index m = 0; m < outputs(); ++m) {
      const TargetColumn& target = encoding_.targets[static_cast<std::size_t>(m)];
      map(
          block.row(m),
          [&](Pack<double> t) { return (t - target.centre) * ratio(1, target.scale); }, raw.row(m));
    }
  }

 private:
  Rows raw_;
  Encoding encoding_;
  double weight_scale_;
  std::vector<double> class_weights_;
};

}  // namespace accrete::detail
