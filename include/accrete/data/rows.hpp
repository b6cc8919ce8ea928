#pragma once

// The interface through which every pass reads its patterns.

#include <memory>
#include <vector>

#include "accrete/core/team.hpp"
#include "accrete/kernel/sums.hpp"

namespace accrete {

/// Consecutive rows, or the rows in `list`.
struct Selection {
  Index first = 0;
  Index count = 0;
  const Index* list = nullptr;

  Index operator[](Index i) const { return list != nullptr ? list[i] : first + i; }
};

namespace detail {

/// One derivative that rows carry: Σ rate·∂(output)/∂(input), over these inputs, is to match a
/// target. Its fields are that target, then a rate for each input. Rates of 0 leave it out of a
/// row.
struct Slope {
  Index output = 0;
  std::vector<Index> inputs = {};

  Index fields() const { return 1 + std::ssize(inputs); }
};

}  // namespace detail

/// Where passes get their patterns, a block at a time. Sources stack: whitening, encoding and
/// subsets each wrap another source, so none of them needs a copy of the data.
///
/// A block is a panel with a pattern per column. Its rows, the fields, are the targets, the
/// pattern's weight, the inputs, and then those of any slopes.
class RowSource {
 public:
  virtual ~RowSource() = default;

  /// In this process.
  Index rows() const { return rows_; }
  /// In the whole team.
  Index all_rows() const { return place_.total; }
  /// The team-wide number of this process's first row.
  Index first_row() const { return place_.before; }
  Index inputs() const { return inputs_; }
  Index outputs() const { return outputs_; }
  /// The fields that come before those of the slopes.
  Index value_fields() const { return outputs_ + 1 + inputs_; }
  Index fields() const { return value_fields() + slope_fields_; }
  /// In the order of their outputs.
  const std::vector<detail::Slope>& slopes() const { return slopes_; }
  const Team& team() const { return team_; }

  /// The rows of block-wide scratch that `read` needs.
  virtual Index scratch_rows() const { return fields(); }

  /// Fills `block` with at most `block_rows` patterns. May overwrite its padding.
  virtual void read(Selection selection, Panel<double> block, Panel<double> scratch) const = 0;

  /// Unless a source knows better, it computes in double and rounds last.
  virtual void read(Selection selection, Panel<float> block, Panel<double> scratch) const {
    const Panel<double> exact = take(scratch, fields(), selection.count);
    read(selection, exact, scratch);
    for (Index f = 0; f < fields(); ++f) detail::convert(exact[f], selection.count, block[f]);
  }

 protected:
  RowSource(Index rows, Index inputs, Index outputs, Team team,
            std::vector<detail::Slope> slopes = {})
      : rows_(rows),
        inputs_(inputs),
        outputs_(outputs),
        team_(std::move(team)),
        place_(team_.place(rows)),
        slopes_(std::move(slopes)) {
    for (const detail::Slope& slope : slopes_) slope_fields_ += slope.fields();
  }

  /// So many rows with the fields of another source.
  RowSource(Index rows, const RowSource& like, Team team)
      : RowSource(rows, like.inputs_, like.outputs_, std::move(team), like.slopes_) {}

  /// Splits a block off the front of the scratch.
  static Panel<double> take(Panel<double>& scratch, Index fields, Index count) {
    const Panel<double> block = scratch.slice(0, fields).columns(0, count);
    scratch = scratch.slice(fields, scratch.rows - fields);
    return block;
  }

 private:
  Index rows_;
  Index inputs_;
  Index outputs_;
  Team team_;
  Team::Place place_;
  std::vector<detail::Slope> slopes_;
  Index slope_fields_ = 0;
};

using Rows = std::shared_ptr<const RowSource>;

namespace detail {

template <class Source, class... Arguments>
Rows make_rows(Arguments&&... arguments) {
  return std::make_shared<const Source>(std::forward<Arguments>(arguments)...);
}

/// Shows `visit` each slope with its own fields, out of those of all the slopes.
template <class T, class Visit>
void for_each_slope(const std::vector<Slope>& slopes, Panel<T> fields, const Visit& visit) {
  Index first = 0;
  for (const Slope& slope : slopes) {
    visit(slope, fields.slice(first, slope.fields()));
    first += slope.fields();
  }
}

/// The part of a source's block that belongs to its slopes.
template <class T>
Panel<T> slope_part(const RowSource& source, Panel<T> block) {
  return block.slice(source.value_fields(), source.fields() - source.value_fields());
}

/// Shows this process's rows to `visit` in order, a block at a time, on one thread.
inline void for_each_block(const RowSource& source,
                           FunctionRef<void(Index first, Panel<double> block)> visit) {
  Buffer<double> block(source.fields(), block_rows);
  Buffer<double> scratch(source.scratch_rows(), block_rows);
  for (Index first = 0; first < source.rows(); first += block_rows) {
    const Index count = std::min(block_rows, source.rows() - first);
    source.read({first, count}, block.view().columns(0, count), scratch.view());
    visit(first, block.view().columns(0, count));
  }
}

}  // namespace detail
}  // namespace accrete
