#pragma once

#include <cmath>
#include <string>

#include "accrete/objective/work.hpp"

namespace accrete::detail {

/// How to make one network of a committee.
struct Recipe {
  enum class Method {
    evidence,     ///< Bayesian regularisation
    fixed_decay,  ///< quasi-Newton steps to a minimum
    adam,
  };

  static constexpr Index batch = 128;
  /// Batch methods train on a sample of at most this many rows; Adam draws from all of them.
  static constexpr Index most_batch_rows = 100'000;

  Method method = Method::evidence;
  Architecture architecture;
  Index steps = 0;
  /// Unless the evidence sets it: the penalty on the sum of the losses.
  double decay = 0;
  /// Train on decorrelated features, whose prior suits a signal that lies in small differences.
  bool decorrelate = false;
  /// The deviation of the net functions at the start.
  double steepness = 0.5;

  static bool evidence_affordable(const Architecture& net) {
    return GaussNewton::bytes(net) <= 48e6;
  }

  /// For training further a network that an earlier fit made, within an `allowance` of work.
  static Recipe continuation(const Architecture& net, bool classes, Index rows, double allowance) {
    const bool batch_method = evidence_affordable(net) && net.activation().high != huge;
    Recipe recipe{.method = !batch_method ? Method::adam
                            : classes     ? Method::fixed_decay
                                          : Method::evidence,
                  .architecture = net,
                  .decay = 0.2};
    recipe.steps = std::clamp<Index>(static_cast<Index>(allowance / recipe.step_work(rows)), 30,
                                     batch_method ? 500 : 300 + rows);
    return recipe;
  }

  /// Adam's: lower for wider layers, and for units that saturate.
  double rate() const {
    const double width = static_cast<double>(architecture.layer(0).units);
    return (architecture.activation().high == huge ? 0.12 : 0.064) / std::sqrt(width);
  }

  /// The cost of one step on this many rows. Evidence updates take nearly as long as the steps.
  ACCRETE_OUTLINE double step_work(Index rows) const {
    if (method == Method::adam) {
      return static_cast<double>(std::min(batch, rows)) * work::gradient(architecture) +
             1.5 * static_cast<double>(architecture.size()) + 500;
    }
    return work::quasi_newton(architecture, std::min(rows, most_batch_rows)) *
           (method == Method::evidence ? 1.7 : 1);
  }
  double work(Index rows) const { return static_cast<double>(steps) * step_work(rows); }

  ACCRETE_LAZY std::string describe() const {
    const std::string training =
        method == Method::evidence
            ? ", Bayesian regularisation"
            : concat(method == Method::adam ? ", Adam" : "", ", weight decay ", decay);
    return accrete::describe(architecture) + training +
           (decorrelate ? ", decorrelated inputs" : "");
  }
};

}  // namespace accrete::detail
