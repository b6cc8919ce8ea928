#pragma once

// Keeps further training from undoing what an earlier model knows where the new rows say nothing.

#include <algorithm>
#include <span>
#include <vector>

#include "accrete/fit/prepare/fit_data.hpp"
#include "accrete/model/committee_pass.hpp"

namespace accrete::detail {

/// Draws raw inputs from where a model's own data lay: from its domain, and evenly over the ranges
/// of the inputs that this leaves out.
inline std::vector<double> draw_from_domain(const ModelParts& model, Random& random) {
  const std::vector<InputColumn>& columns = model.encoding.inputs;
  std::vector<double> x;
  x.reserve(columns.size());
  for (const InputColumn& column : columns) {
    x.push_back(column.is_category() ? static_cast<double>(random.below(std::ssize(column.levels)))
                                     : std::lerp(column.low, column.high, random.uniform()));
  }
  const Domain& domain = model.domain;
  const Index width = domain.width();
  const Index first = width > 0 ? width * random.below(domain.ellipsoids()) : 0;
  Vector u(width);
  for (Index f = 0; f < width; ++f) {  // shape·[u; 1] = a Gaussian, and the shape is triangular
    const double* row = &domain.shapes(first + f, 0);
    u[f] = ratio(random.normal() - row[width] - dot(row, u.data(), f), row[f]);
    const Feature& feature = domain.features[f];
    const InputColumn& column = columns[feature.input];
    if (column.period > 0) continue;
    x[feature.input] = std::clamp(feature.map.inverse()(u[f]), column.low, column.high);
  }
  return x;
}

/// Whether the new rows leave this point out: it has a level that they lack, or lies beyond their
/// range by over a tenth of the earlier one, as the networks see it.
inline bool is_left_out(const std::vector<double>& x, const Committee& committee,
                        const FitData& data) {
  return std::any_of(committee.features.begin(), committee.features.end(), [&](const Feature& f) {
    const InputColumn& old = data.options().start->encoding.inputs[f.input];
    const InputColumn& now = data.inputs()[f.input].column;
    if (old.is_category()) return old.knows(x[f.input]) && !now.knows(x[f.input]);
    if (old.period > 0) return now.wrapped(x[f.input]) > now.high;
    const double beyond = f.map(x[f.input]) - f.map(std::clamp(x[f.input], now.low, now.high));
    return f.kind == Feature::Kind::number &&
           std::abs(beyond) > 0.1 * std::abs(f.map(old.high) - f.map(old.low));
  });
}

/// The `sample` of new raw rows, followed by made-up ones that hold the committee's own answers at
/// the points that they leave out. Null if there are no such points.
inline Rows with_rehearsal(const RowSource& sample, const Committee& committee,
                           const FitData& data) {
  Random random(1);
  std::vector<std::vector<double>> points(FitTuning::rehearsal_rows);
  for (std::vector<double>& x : points) x = draw_from_domain(*data.options().start, random);
  std::erase_if(points, [&](const auto& x) { return !is_left_out(x, committee, data); });
  if (points.empty()) return nullptr;

  Buffer<double> all(sample.fields(), sample.rows() + std::ssize(points));
  copy(read_all<double>(sample).view(), all.view());
  const RoundedCommittee<double> rounded(committee);
  CommitteePass<double> pass(rounded, data.encoding(), 1);
  Buffer<double> x(sample.inputs(), 1);
  for (Index p = 0; p < std::ssize(points); ++p) {
    const Panel<double> row = all.view().columns(sample.rows() + p, 1);
    copy(panel(points[p].data(), x.rows(), 1), x.view());
    copy(x.view(), row.slice(sample.outputs() + 1, x.rows()));
    pass.predict(x.view());
    const Vector u = to_matrix(pass.mean());
    fill(row.slice(0, sample.outputs() + 1), 1);
    for (Index m = 0; m < std::ssize(committee.outputs); ++m)
      row(committee.outputs[m].target, 0) = committee.outputs[m].map(u[m]);
    if (data.classifies())
      row(0, 0) = data.encoding().classes[std::max_element(u.begin(), u.end()) - u.begin()].value;
  }
  return make_rows<StoredRows<double>>(std::move(all), sample, Team());
}

/// Those of the raw rows that lie in the earlier model's ranges. Its errors elsewhere say nothing
/// of a change in gain. Nor do those at an edge that the new rows reach only from beyond, so an end
/// moves in by as much as they pass it, up to a tenth of the range.
inline Rows rows_in_earlier_ranges(const Rows& sample, const Encoding& earlier) {
  const Buffer<double> fields = read_all<double>(*sample);
  std::vector<bool> inside(sample->rows(), true);
  for (Index i = 0; i < sample->inputs(); ++i) {
    const InputColumn& old = earlier.inputs[i];
    if (old.is_category() || old.period > 0) continue;
    const std::span x(fields.view()[sample->outputs() + 1 + i], inside.size());
    double below = 0;
    double above = 0;
    for (const double value : x) {
      if (is_nan(value)) continue;
      below = std::max(below, old.low - value);
      above = std::max(above, value - old.high);
    }
    const double edge = 0.1 * (old.high - old.low);
    const double low = old.low + std::min(below, edge);
    const double high = old.high - std::min(above, edge);
    for (std::size_t p = 0; p < x.size(); ++p) {
      if (!is_nan(x[p]) && (x[p] < low || x[p] > high)) inside[p] = false;
    }
  }
  return rows_where(sample, [&](Index p) { return static_cast<bool>(inside[p]); });
}

}  // namespace accrete::detail
