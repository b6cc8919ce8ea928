#pragma once

// What is asked of a design, and what comes back.

#include <cstdint>
#include <string>
#include <vector>

#include "accrete/fit/prepare/options.hpp"
#include "accrete/model/model.hpp"

namespace accrete {

struct Goal {
  enum class Kind { minimise, maximise, reach, explore };

  Kind kind = Kind::minimise;
  /// For a classifier, the class whose probability counts.
  Index target = 0;
  double value = 0;

  static Goal minimise(Index target = 0) { return {Kind::minimise, target}; }
  static Goal maximise(Index target = 0) { return {Kind::maximise, target}; }
  /// For `optimise`. Of the designs that give the value, it takes the one nearest to the data.
  static Goal reach(Index target, double value) { return {Kind::reach, target, value}; }
  /// For `suggest`: to learn the target where least is known of it.
  static Goal explore(Index target = 0) { return {Kind::explore, target}; }
};

struct DesignOptions {
  Goal goal = {};
  /// On targets.
  std::vector<ColumnRange> limits = {};
  /// Of inputs. An end that is left open is that of the data, and equal ends fix the input.
  std::vector<ColumnRange> ranges = {};
  /// Of the intervals.
  double level = 0.9;
  std::uint64_t seed = 1;
};

/// What `optimise` found.
struct Optimum {
  Vector inputs;
  Prediction<double> prediction;
  /// The inputs that lie at an end of their data.
  std::vector<Index> at_ends = {};
  /// A step further would be far from the data.
  bool at_domain_edge = false;

  /// If so, runs beyond the data may hold a better one.
  bool is_on_edge() const { return at_domain_edge || !at_ends.empty(); }
};

/// What `suggest` proposes, a row for each run.
struct Suggestions {
  TableOf<double> inputs;
  /// What the runs so far let one expect. It has no rows if they are too few, and the new ones just
  /// fill the space.
  Assessment<double> expected;
  /// As those of a fit's summary.
  std::vector<std::string> warnings = {};
};

}  // namespace accrete
