#pragma once

#include <string>
#include <vector>

#include "accrete/io/json/fields.hpp"
#include "accrete/io/json/self_check.hpp"

// The content of a model file of version 1, key by key. docs/files.md explains it.

namespace accrete::detail {

/// A `Network` before its sizes have been checked.
struct StoredNetwork {
  std::string activation = {};
  Index inputs = 0;
  Topology topology = {};
  Index outputs = 0;
  Vector weights = {};

  static StoredNetwork of(const Network& network) {
    const Architecture& shape = network.architecture;
    return {std::string(shape.activation().name), shape.inputs(), shape.topology(), shape.outputs(),
            network.weights};
  }

  Network restore(const ActivationTable& table) const {
    Network network{{inputs, topology, outputs, table}, weights};
    require(weights.size() == network.architecture.size(), "a network of these sizes has ",
            network.architecture.size(), " weights, not ", weights.size());
    return network;
  }
};

/// The members of `parts` are in `networks`.
struct StoredModel {
  ModelParts parts = {};
  std::vector<StoredNetwork> networks = {};
  SelfCheck self_check = {};
};

struct StoredMlp {
  std::vector<std::string> names = {};
  std::vector<std::string> target_names = {};
  StoredNetwork network = {};
  SelfCheck self_check = {};
};

template <>
struct Fields<StoredModel> {
  static void list(auto& model, auto field) {
    field("inputs", model.parts.encoding.inputs);
    field("targets", model.parts.encoding.targets);
    field("classes", model.parts.encoding.classes);
    field("missing_markers", model.parts.encoding.missing_markers);
    field("missing_words", model.parts.encoding.missing_words);
    field("summary", model.parts.summary);
    field("members", model.networks);
    field("laplace", model.parts.laplace);
    field("intervals", model.parts.intervals);
    field("temperature", model.parts.temperature);
    field("domain", model.parts.domain);
    field("self_check", model.self_check);
  }
};

template <>
struct Fields<StoredMlp> {
  static void list(auto& mlp, auto field) {
    field("names", mlp.names);
    field("target_names", mlp.target_names);
    field("network", mlp.network);
    field("self_check", mlp.self_check);
  }
};

template <>
struct Fields<StoredNetwork> {
  static void list(auto& network, auto field) {
    field("activation", network.activation);
    field("inputs", network.inputs);
    field("hidden", network.topology.hidden);
    field("bypass", network.topology.bypass);
    field("outputs", network.outputs);
    field("weights", network.weights);
  }
};

template <>
struct Fields<InputColumn> {
  static void list(auto& column, auto field) {
    field("name", column.name);
    field("levels", column.levels);
    field("shares", column.shares);
    field("low", column.low);
    field("high", column.high);
    field("typical", column.typical);
    field("hold_low", column.hold_low);
    field("hold_high", column.hold_high);
    field("centre", column.centre);
    field("gain", column.gain);
    field("warped", column.warped);
    field("warp_centre", column.warp_centre);
    field("warp_gain", column.warp_gain);
    field("flags_missing", column.flags_missing);
  }
};

template <>
struct Fields<TargetColumn> {
  static void list(auto& column, auto field) {
    field("name", column.name);
    field("centre", column.centre);
    field("scale", column.scale);
  }
};

template <>
struct Fields<ClassLabel> {
  static void list(auto& label, auto field) {
    field("name", label.name);
    field("value", label.value);
  }
};

template <>
struct Fields<IntervalRule> {
  static void list(auto& rule, auto field) {
    field("knots", rule.knots);
    field("noise", rule.noise);
    field("spread_weight", rule.spread_weight);
    field("leverage_weight", rule.leverage_weight);
    field("quantiles", rule.quantiles);
  }
};

template <>
struct Fields<Domain> {
  static void list(auto& domain, auto field) {
    field("features", domain.features);
    field("shapes", domain.shapes);
    field("threshold", domain.threshold);
  }
};

template <>
struct Fields<FitSummary> {
  static void list(auto& summary, auto field) {
    field("rows", summary.rows);
    field("rows_left_out", summary.rows_left_out);
    field("choice", summary.choice);
    field("validation", summary.validation);
    field("held_out_rows", summary.held_out_rows);
    field("error", summary.error);
    field("linear_error", summary.linear_error);
    field("relevance", summary.relevance);
    field("dependent_inputs", summary.dependent_inputs);
    field("stopped_early", summary.stopped_early);
  }
};

template <>
struct Fields<SelfCheck> {
  static void list(auto& check, auto field) {
    field("inputs", check.inputs);
    field("results", check.results);
    field("tolerance", check.tolerance);
  }
};

}  // namespace accrete::detail
