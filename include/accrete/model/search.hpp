#pragma once

#include <vector>

#include "accrete/model/fit_data.hpp"
#include "accrete/model/supervisor.hpp"

namespace accrete::detail {

/// How a fit spends its work.
struct Plan {
  double work = 0;
  /// Blocks that are held out in turn, and the members that train without each.
  Index folds = 1;
  Index members_per_fold = 1;
  Index most_weights = 0;  ///< of one member

  /// A member's share of its steps again, on all the rows, once it has been validated.
  static constexpr double refinement = 0.3;

  Index members() const { return folds * members_per_fold; }
  /// What one member's training may cost. The search takes about as much as three more.
  double allowance() const {
    return work / ((1 + refinement) * static_cast<double>(members()) + 3);
  }

  static Plan make(const FitData& data, const FitOptions& options) {
    const auto rows = static_cast<double>(data.rows());
    // Beyond some rows a longer fit gains little.
    const double counted = std::min(rows, 5e4 * std::pow(rows / 5e4, 0.35));
    const bool quick = options.effort == Effort::quick;
    Plan plan{.work = quick ? 1e7 + 3e4 * counted : 1.5e8 + 3.5e5 * counted};
    // Enough held-out rows to calibrate intervals, and enough groups to trust the estimate
    plan.folds = data.folds().in_time() ? 1
                 : data.folds().grouped()
                     ? 8
                     : std::clamp<Index>(ceil_div(8 * (quick ? 150 : 700), data.rows()), 1,
                                         data.classifies() && !quick ? 8 : 4);
    plan.folds = std::min(plan.folds, data.folds().count());
    plan.members_per_fold = quick
                                ? ceil_div(2, plan.folds)
                                : std::max<Index>(ceil_div(6, plan.folds), plan.folds > 4 ? 2 : 3);
    if (options.effort == Effort::thorough) {
      plan.work *= 8;
      plan.members_per_fold *= 2;
    }
    plan.most_weights = options.max_weights / plan.members();
    return plan;
  }
};

/// How to carry on training a network that an earlier fit made.
inline Recipe continuation(const Architecture& architecture, const TrainingSet& set,
                           const Plan& plan) {
  const bool rectified = architecture.activation().high == huge;
  const auto method = rectified             ? Recipe::Method::adam
                      : set.loss->quadratic ? Recipe::Method::evidence
                                            : Recipe::Method::fixed_decay;
  Recipe recipe{method, architecture, 1, 0.3};
  recipe.steps =
      std::clamp<Index>(static_cast<Index>(plan.allowance() / recipe.work(set.plain->all_rows())),
                        30, rectified ? set.plain->all_rows() + 30 : 500);
  return recipe;
}

/// Grows networks on one fold until they stop getting better, or too dear.
class Search {
 public:
  struct Trial {
    Member member;
    HeldOut held_out;
    double loss;
  };

  Search(const FitData& data, const Plan& plan, const FitOptions& options, Supervisor& supervisor,
         const TrainingSet& set, Rows held_out)
      : data_(&data),
        plan_(plan),
        options_(&options),
        supervisor_(&supervisor),
        set_(&set),
        held_out_(std::move(held_out)) {}

  /// The best trials, the best first. The committee is made of their recipes in turn.
  std::vector<Trial> run() {
    std::vector<Trial> winners;
    if (!data_->classifies()) {
      if (auto best = grow_bayesian()) winners.push_back(std::move(*best));
    }
    if (auto best = grow_with_adam()) winners.push_back(std::move(*best));
    if (winners.size() == 2) {
      if (winners[1].loss < winners[0].loss) std::swap(winners[0], winners[1]);
      if (winners[1].loss > 1.15 * winners[0].loss) winners.pop_back();
    }
    return winners;
  }

 private:
  std::optional<Recipe> recipe(Recipe::Method method, std::vector<Index> hidden) const {
    const bool adam = method == Recipe::Method::adam;
    Recipe result{method,
                  {set_->plain->inputs(),
                   {std::move(hidden)},
                   set_->plain->outputs(),
                   adam ? activation_table<Squareplus> : activation_table<Tanh>},
                  1};
    const Index size = result.architecture.size();
    const auto affordable =
        static_cast<Index>(plan_.allowance() / result.work(set_->plain->all_rows()));
    result.steps = std::min(affordable, adam ? set_->plain->all_rows() * 3 : 200 + 2 * size);
    result.decay = 0.03;
    if (size > plan_.most_weights || affordable < 60 || (!adam && size > 1500)) return {};
    return result;
  }

  Trial attempt(Recipe how) {
    Trial trial{{std::move(how), derive_seed(options_->seed, -++trials_)}, {}, 0};
    trial.member.train(*set_, 1, [&] { return supervisor_->proceed(); });
    supervisor_->count(trial.member.recipe.work(set_->plain->all_rows()));
    data_->predict(trial.held_out, data_->encodings().warped, {trial.member.network()}, held_out_,
                   set_->plain);
    trial.loss = mean_loss(trial.held_out, data_->classifies());
    if (options_->trace != nullptr) {
      options_->trace->candidates.push_back(
          {trial.member.recipe.describe(), trial.member.recipe.architecture.size(),
           data_->classifies() ? trial.loss : std::sqrt(trial.loss)});
    }
    return trial;
  }

  std::optional<Trial> climb(Recipe::Method method, const std::vector<std::vector<Index>>& ladder) {
    std::optional<Trial> best;
    for (const std::vector<Index>& hidden : ladder) {
      const std::optional<Recipe> next = recipe(method, hidden);
      if (!next || supervisor_->stopped()) break;
      Trial trial = attempt(*next);
      if (best && trial.loss > best->loss) break;
      best.emplace(std::move(trial));
    }
    return best;
  }

  std::optional<Trial> grow_bayesian() {
    return climb(Recipe::Method::evidence, {{4}, {10, 8}, {16, 12}, {24, 16}});
  }
  std::optional<Trial> grow_with_adam() {
    return climb(Recipe::Method::adam, {{32, 32}, {64, 64}});
  }

  const FitData* data_;
  Plan plan_;
  const FitOptions* options_;
  Supervisor* supervisor_;
  const TrainingSet* set_;
  Rows held_out_;
  Index trials_ = 0;
};

}  // namespace accrete::detail
