#pragma once

// Views of the user's rows that a fit adds: with importances and without glitches, and as labels.

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "accrete/fit/prepare/row_weights.hpp"
#include "accrete/model/parts.hpp"

namespace accrete::detail {

/// The rows with their importances as weights, and the cells that are set aside as missing.
class PreparedRows final : public RowSource {
 public:
  /// The cells are sorted, and their rows numbered over the whole team. The encoding is borrowed.
  PreparedRows(Rows raw, const Encoding& encoding, RowWeights weights, std::vector<SetAside> cells)
      : RowSource(raw->rows(), *raw, raw->team()),
        raw_(std::move(raw)),
        encoding_(&encoding),
        weights_(std::move(weights)),
        cells_(std::move(cells)) {}

  Index scratch_rows() const override { return fields() + raw_->scratch_rows(); }

  using RowSource::read;
  void read(Selection selection, Panel<double> block, Panel<double> scratch) const override {
    raw_->read(selection, block, scratch);
    for (Index p = 0; p < block.cols; ++p) {
      double& weight = block(outputs(), p);
      weight = weights_.importance(weight, block(0, p));
      if (!weights_.by_class.empty()) weight *= weights_.by_class[encoding_->class_of(block(0, p))];
      const Index row = first_row() + selection[p];
      auto cell = std::lower_bound(cells_.begin(), cells_.end(), SetAside{row, 0});
      for (; cell != cells_.end() && cell->row == row; ++cell) block(cell->target, p) = missing;
    }
  }

 private:
  Rows raw_;
  const Encoding* encoding_;
  RowWeights weights_;
  std::vector<SetAside> cells_;
};

/// Stands beside a source, with one field that is a function of the row. Whatever picks rows of the
/// source picks the same of these, and so tells which they were.
class LabelRows final : public RowSource {
 public:
  LabelRows(const RowSource& source, std::function<double(Index)> label)
      : RowSource(source.rows(), 0, 0, source.team()), label_(std::move(label)) {}

  using RowSource::read;
  void read(Selection selection, Panel<double> block, Panel<double>) const override {
    for (Index p = 0; p < block.cols; ++p) block(0, p) = label_(selection[p]);
  }

 private:
  std::function<double(Index)> label_;
};

}  // namespace accrete::detail
