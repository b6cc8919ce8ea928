#pragma once

// Rows that are centred, scaled and mixed as they are read.

#include "accrete/data/rows.hpp"
#include "accrete/kernel/algebra.hpp"

namespace accrete::detail {

/// x′ = A·((x − input_centre)∘input_scale) and t′ = (t − target_centre)∘target_scale − K·x.
/// An empty member is left out.
struct AffineMap {
  Vector input_centre = {};
  Vector input_scale = {};
  Matrix input_mix = {};  ///< A
  Vector target_centre = {};
  Vector target_scale = {};
  Matrix linear_part = {};  ///< K
  /// For the row weights, of which only the ratios matter.
  double weight_scale = 1;
};

class AffineRows final : public RowSource {
 public:
  AffineRows(Rows parent, AffineMap affine)
      : RowSource(parent->rows(),
                  affine.input_mix.size() ? affine.input_mix.rows() : parent->inputs(),
                  parent->outputs(), parent->team(), parent->slopes()),
        parent_(std::move(parent)),
        map_(std::move(affine)),
        weight_scale_(filled(1, map_.weight_scale)) {
    require(slopes().empty() || map_.input_mix.size() == 0,
            "inputs cannot be mixed in data that have derivatives");
  }

  Index scratch_rows() const override {
    return fields() + parent_->fields() + parent_->scratch_rows();
  }

  using RowSource::read;
  void read(Selection selection, Panel<double> block, Panel<double> scratch) const override {
    const Panel<double> raw = take(scratch, parent_->fields(), selection.count);
    parent_->read(selection, raw, scratch);
    const Panel<double> x = raw.slice(outputs() + 1, parent_->inputs());
    const Panel<double> new_t = block.slice(0, outputs());
    const Panel<double> new_x = block.slice(outputs() + 1, inputs());

    rescale(raw.slice(0, outputs()), map_.target_centre, map_.target_scale, new_t);
    if (map_.linear_part.size()) multiply(new_t, panel(map_.linear_part), x, Update::subtract);
    rescale(raw.row(outputs()), {}, weight_scale_, block.row(outputs()));
    const bool mixed = map_.input_mix.size() != 0;
    rescale(x, map_.input_centre, map_.input_scale, mixed ? x : new_x);
    if (mixed) multiply(new_x, panel(map_.input_mix), x);
    if (slopes().empty()) return;
    copy(slope_part(*parent_, raw), slope_part(*this, block));
    for_each_slope(slopes(), slope_part(*this, block),
                   [&](const Slope& slope, Panel<double> own) { map_slope(slope, own); });
  }

 private:
  /// ∂t′/∂x′ = (target_scale·∂t/∂x − K)/input_scale, and that divisor goes to the rate.
  void map_slope(const Slope& slope, Panel<double> fields) const {
    auto own = as_matrix(fields);
    if (map_.target_scale.size()) own.row(0) *= map_.target_scale[slope.output];
    for (Index k = 1; k < own.rows(); ++k) {
      const Index input = slope.inputs[k - 1];
      if (map_.linear_part.size()) own.row(0) -= map_.linear_part(slope.output, input) * own.row(k);
      if (map_.input_scale.size()) own.row(k) *= map_.input_scale[input];
    }
  }

  static void rescale(Panel<double> from, const Vector& centres, const Vector& scales,
                      Panel<double> to) {
    for (Index r = 0; r < from.rows; ++r) {
      // The scratch is reused, and padding that was scaled again and again would overflow.
      std::fill(from[r] + from.cols, from[r] + padded<double>(from.cols), 0.0);
      const double centre = centres.size() ? centres[r] : 0;
      const double scale = scales.size() ? scales[r] : 1;
      map(
          to.row(r), [=](auto value) ACCRETE_KERNEL { return (value - centre) * scale; },
          from.row(r));
    }
  }

  Rows parent_;
  AffineMap map_;
  Vector weight_scale_;
};

/// The rows of `parent`, mapped in double as they are read.
inline Rows mapped(Rows parent, AffineMap affine) {
  return make_rows<detail::AffineRows>(std::move(parent), std::move(affine));
}

}  // namespace accrete::detail
