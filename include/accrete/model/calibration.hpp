#pragma once

#include <vector>

#include "accrete/core/list.hpp"
#include "accrete/model/committee.hpp"

namespace accrete::detail {

/// Predictions for rows that the networks did not train on, in the networks' units.
struct HeldOut {
  /// For each output, a case for each row. For classes the value is the score, and the residual
  /// is 1 for the true class and 0 for the others.
  List<std::vector<HeldOutCase>> outputs = {};
  std::vector<double> weights = {};

  Index rows() const { return std::ssize(weights); }
  const HeldOutCase& at(Index m, Index p) const { return outputs[m][static_cast<std::size_t>(p)]; }

  /// Adds the raw rows that have all their targets and some input.
  ACCRETE_LAZY void add(ModelParts parts, const RowSource& raw) {
    const RoundedParts<double> model(std::move(parts));
    const Encoding& encoding = model.parts.encoding;
    Committee<double> committee(model, block_rows);
    if (outputs.empty()) outputs = List<std::vector<HeldOutCase>>::of(encoding.outputs());
    for_each_block(raw, [&](Index, Panel<double> block) {
      committee.load<double>(block.slice(raw.outputs() + 1, raw.inputs()));
      committee.assess();
      for (Index p = 0; p < block.cols; ++p) {
        bool usable = committee.status(p).trust != Trust::no_input;
        for (Index m = 0; m < raw.outputs(); ++m) usable &= is_finite(block(m, p));
        const Index label = encoding.classifies() ? encoding.class_of(block(0, p)) : 0;
        if (!usable || label < 0) continue;
        weights.push_back(block(raw.outputs(), p));
        for (Index m = 0; m < encoding.outputs(); ++m) {
          const auto index = static_cast<std::size_t>(m);
          const Uncertainty at = committee.uncertainty(m, p);
          const double residual = encoding.classifies()
                                      ? m == label
                                      : ratio(block(m, p) - encoding.targets[index].centre,
                                              encoding.targets[index].scale) -
                                            at.value;
          outputs[m].push_back({at, residual});
        }
      }
    });
  }

  /// One row's squared error, averaged over the outputs.
  ACCRETE_OUTLINE double squared_error(Index p) const {
    double sum = 0;
    for (Index m = 0; m < outputs.size(); ++m) sum += at(m, p).residual * at(m, p).residual;
    return sum / static_cast<double>(outputs.size());
  }

  Index true_class(Index p) const {
    Index m = 0;
    while (at(m, p).residual == 0) ++m;
    return m;
  }

  ACCRETE_OUTLINE Index chosen_class(Index p) const {
    Index best = 0;
    for (Index m = 1; m < outputs.size(); ++m)
      best = at(m, p).uncertainty.value > at(best, p).uncertainty.value ? m : best;
    return best;
  }

  ACCRETE_OUTLINE double log_loss(Index p, double temperature) const {
    const double top = at(chosen_class(p), p).uncertainty.value;
    double sum = 0;
    for (Index m = 0; m < outputs.size(); ++m)
      sum += std::exp((at(m, p).uncertainty.value - top) / temperature);
    return std::log(sum) - (at(true_class(p), p).uncertainty.value - top) / temperature;
  }

  /// The weighted mean of a function of the row.
  ACCRETE_OUTLINE double mean(FunctionRef<double(Index)> f) const {
    double sum = 0;
    double total = 0;
    for (Index p = 0; p < rows(); ++p) {
      sum += weights[static_cast<std::size_t>(p)] * f(p);
      total += weights[static_cast<std::size_t>(p)];
    }
    return ratio(sum, total);
  }
};

/// The temperature with the least log loss. A prior worth a few rows keeps it near 1 where the
/// held-out rows are all classed rightly, which would otherwise ask for certainty.
ACCRETE_LAZY double calibrate_temperature(const HeldOut& held_out) {
  const auto cost = [&](double log_temperature) {
    const double loss =
        held_out.mean([&](Index p) { return held_out.log_loss(p, std::exp(log_temperature)); });
    return loss + 2 * log_temperature * log_temperature / static_cast<double>(held_out.rows());
  };
  double low = -3;
  double high = 4;
  while (high - low > 0.01) {
    const double middle = (low + high) / 2;
    (cost(middle - 1e-3) < cost(middle + 1e-3) ? high : low) = middle;
  }
  return std::exp((low + high) / 2);
}

ACCRETE_LAZY void calibrate(ModelParts& parts, const HeldOut& held_out) {
  if (parts.encoding.classifies()) {
    parts.temperature = calibrate_temperature(held_out);
    return;
  }
  parts.intervals = std::vector<IntervalRule>(static_cast<std::size_t>(held_out.outputs.size()));
  for (Index m = 0; m < held_out.outputs.size(); ++m)
    parts.intervals.data()[m] = calibrate_interval(held_out.outputs[m], held_out.weights);
}

}  // namespace accrete::detail
