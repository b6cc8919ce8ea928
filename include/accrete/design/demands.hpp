#pragma once

// A goal, limits and the trusted domain as smooth functions of a model's inputs.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "accrete/design/design_space.hpp"
#include "accrete/model/summary.hpp"

namespace accrete::detail {

/// Each target is measured on the scale on which the networks see it, so that all count alike and
/// one that spans decades is not flat at its low end.
class Demands {
 public:
  /// With its gradient by the inputs.
  struct Term {
    double value = 0;
    Vector gradient = {};
  };

  struct Lagrangian {
    double cost = 0;
    Vector gradient = {};
    /// For the next round.
    std::vector<double> multipliers = {};
    /// Every constraint is either kept and idle, or on its limit.
    bool is_settled = true;
  };

  Demands(const ModelParts& parts, const DesignOptions& options) : goal_(options.goal) {
    for (const ClassLabel& label : parts.encoding.classes) columns_.push_back({"p_" + label.name});
    scales_.resize(parts.encoding.outputs());
    for (const Output* output : parts.outputs()) {
      const TargetColumn& column = columns_.emplace_back(parts.encoding.targets[output->target]);
      scales_[output->target] = column.is_periodic()
                                    ? ScalarMap{.gain = 1 / column.circle.per_radian()}
                                    : output->map.inverse();
    }
    const TargetColumn& aim = column_at(columns_, goal_.target, "the goal");
    require(goal_.kind != Goal::Kind::explore, "optimise cannot explore: use suggest");
    require(goal_.kind == Goal::Kind::reach || !aim.is_periodic(), "'", aim.name,
            "' is periodic, and so has no least or greatest value");
    std::vector<ColumnRange> limits = options.limits;
    if (goal_.kind == Goal::Kind::reach) limits.push_back({goal_.target, goal_.value, goal_.value});
    for (const ColumnRange& limit : common_ranges(limits, columns_, "limits")) {
      const bool is_closed = limit.low > -huge && limit.high < huge;
      if (limit.low == -huge && limit.high == huge) continue;
      require(is_closed || !columns_[limit.column].is_periodic(), "'", columns_[limit.column].name,
              "' is periodic, so a limit on it needs both ends");
      limits_.push_back(limit);
    }
  }

  Term objective(const Prediction<double>& at) const {
    if (goal_.kind == Goal::Kind::reach)
      return {at.distance * at.distance / 2, at.distance * at.distance_gradient};
    return measure(at, {goal_.target}, goal_.kind == Goal::Kind::minimise ? 1 : -1, 0);
  }

  /// objective + Σ max(0, λ + ρ·c)²/(2·ρ) over the constraints c ≤ 0. With no multipliers λ they
  /// are 0.
  Lagrangian lagrangian(const Prediction<double>& at, const std::vector<double>& multipliers,
                        double stiffness) const {
    auto [cost, gradient] = objective(at);
    Lagrangian result{cost, std::move(gradient)};
    for (const auto& [c, c_gradient] : constraints(at)) {
      const double before = multipliers.empty() ? 0 : multipliers[result.multipliers.size()];
      const double pull = result.multipliers.emplace_back(std::max(0.0, before + stiffness * c));
      result.cost += pull * pull / (2 * stiffness);
      result.gradient += pull * c_gradient;
      result.is_settled &= std::abs(pull - before) / stiffness < tolerance / 10;
    }
    return result;
  }

  double violation(const Prediction<double>& at) const {
    double sum = 0;
    for (const Term& constraint : constraints(at)) sum += std::max(constraint.value, 0.0);
    return sum;
  }

  bool are_met(const Prediction<double>& at) const {
    return at.status.ok() &&
           std::all_of(limits_.begin(), limits_.end(),
                       [&](const ColumnRange& limit) { return is_met(at, limit); });
  }

  std::string describe_failure(const Prediction<double>& nearest) const {
    if (limits_.empty())
      return "no design is feasible: with these ranges, all are far from the data";
    const auto list = [&](FunctionRef<std::string(const ColumnRange&)> value) {
      return abridged(std::ssize(limits_), " and ", [&](Index k) {
        return columns_[limits_[k].column].name + " is " + value(limits_[k]);
      });
    };
    return concat(
        "no design is feasible: where the model is trusted, there is none at which ",
        list([](const ColumnRange& limit) { return describe_range(limit.low, limit.high); }),
        ". At the nearest, ",
        list([&](const ColumnRange& limit) { return rounded(nearest.value[limit.column], 6); }),
        nearest.status.ok() ? "" : ", far from the data");
  }

 private:
  /// On the networks' scale, how nearly a value is reached. Other limits are aimed at from this far
  /// inside, and so are kept exactly.
  static constexpr double tolerance = 1e-6;

  /// A periodic target is taken in the turn that lies nearest to the limit.
  double value_for(const Prediction<double>& at, const ColumnRange& limit) const {
    return columns_[limit.column].circle.beside(at.value[limit.column],
                                                limit.low / 2 + limit.high / 2);
  }

  /// sign·(the target's measure − `from`)
  Term measure(const Prediction<double>& at, const ColumnRange& limit, double sign,
               double from) const {
    const ScalarMap& scale = scales_[limit.column];
    const double y = value_for(at, limit);
    const double slope = scale.slope(y);
    return {sign * (scale(y) - from),
            (is_finite(slope) ? sign * slope : 0) * at.jacobian.row(limit.column).transpose()};
  }

  std::vector<Term> constraints(const Prediction<double>& at) const {
    std::vector<Term> all{{at.distance - (1 - 10 * tolerance), at.distance_gradient}};
    for (const ColumnRange& limit : limits_) {
      const ScalarMap& scale = scales_[limit.column];
      const double margin = limit.low < limit.high ? tolerance : 0;
      if (limit.low > -huge) all.push_back(measure(at, limit, -1, scale(limit.low) + margin));
      if (limit.high < huge) all.push_back(measure(at, limit, 1, scale(limit.high) - margin));
    }
    return all;
  }

  bool is_met(const Prediction<double>& at, const ColumnRange& limit) const {
    const double y = value_for(at, limit);
    const double miss = std::abs(y - std::clamp(y, limit.low, limit.high));
    return miss == 0 ||
           (limit.low == limit.high && improves(miss * scales_[limit.column].slope(y), tolerance) &&
            scales_[limit.column].slope(y) > 0);
  }

  Goal goal_;
  std::vector<TargetColumn> columns_;  ///< one for each output
  std::vector<ScalarMap> scales_;
  std::vector<ColumnRange> limits_;
};

}  // namespace accrete::detail
