#pragma once

#include <algorithm>
#include <utility>

#include "accrete/core/list.hpp"
#include "accrete/model/contest.hpp"

namespace accrete::detail {

/// Chooses the committee's recipes. Networks under Bayesian regularisation grow in width and depth
/// while that helps on held-out rows. Where the rows are many or are classes, wide networks trained
/// by Adam then challenge them.
class Search {
 public:
  using Entry = Contest::Entry;

  ACCRETE_LAZY Search(Workshop& workshop, Plan& plan, const FitOptions& options)
      : contest_(workshop, plan, options),
        workshop_(&workshop),
        plan_(&plan),
        quick_(options.effort == Effort::quick) {}

  /// The winner, and the runner-up if it is close enough to make a good partner.
  ACCRETE_LAZY List<Entry> run() && {
    if (!contest_.classes()) grow();
    if (ranking_.empty() || !(contest_.few_rows() || nearly_exact())) {
      const bool decorrelate = !ranking_.empty() && ranking_[0]->recipe.decorrelate;
      // Rectifiers suit smooth functions of many inputs, and steep tanh units rough ones.
      rank(wide(activation_table<Squareplus>, contest_.few_rows() ? 1 : 0.1, false));
      rank(wide(activation_table<Tanh>, contest_.few_rows() ? 0.3 : 0.05, decorrelate));
    }
    if (ranking_.empty()) return {};

    const Trial& winner = *ranking_[0];
    const bool partner = ranking_.size() > 1 &&
                         Gain(winner.held_out, ranking_[1]->held_out, contest_.classes()).mean <
                             0.12 * contest_.loss(winner);
    ranking_.truncate(partner ? 2 : 1);
    // Where the networks are cheap, more of them is the best use of the work.
    if (!quick_ && !contest_.classes() && contest_.expense(winner.recipe) < 0.67)
      plan_->enlarge(
          std::max(winner.recipe.architecture.size(), ranking_.back()->recipe.architecture.size()));
    return std::move(ranking_);
  }

 private:
  /// The error that is left depends more on training than on noise.
  ACCRETE_LAZY bool nearly_exact() const { return contest_.loss(*ranking_[0]) < 3e-4; }

  ACCRETE_LAZY Entry bayesian(std::initializer_list<Index> hidden, bool decorrelate) {
    Recipe recipe{.architecture = contest_.architecture(hidden, activation_table<Tanh>),
                  .decorrelate = decorrelate};
    const Architecture& net = recipe.architecture;
    const Index size = net.size();
    const bool outnumbers_data = size > contest_.rows() * net.outputs() && net.layer(0).units > 8;
    if (outnumbers_data || !Recipe::evidence_affordable(net)) return {};
    return contest_.enter(std::move(recipe), 60 + size / 2,
                          precise_ ? 3 * size + contest_.rows() / 4 : 150 + 2 * size);
  }

  /// The widest two layers that the plan can train.
  ACCRETE_LAZY Entry wide(const ActivationTable& activation, double decay, bool decorrelate) {
    const Index rows = contest_.rows();
    const Index epoch = ceil_div(rows, Recipe::batch);
    const bool gentle = activation.high != huge && (contest_.classes() || contest_.few_rows());
    for (Index width = rows < 1000 ? 32 : rows < 20'000 ? 64 : 128; width >= 4; width /= 2) {
      const Index least = width > 64  ? 40'000
                          : width > 4 ? std::min<Index>(1500, 300 + 30 * epoch)
                                      : 100;
      Entry entry =
          contest_.enter({.method = Recipe::Method::adam,
                          .architecture = contest_.architecture({width, width}, activation),
                          .decay = decay,
                          .decorrelate = decorrelate,
                          .steepness = gentle ? 1.0 : 2.0},
                         least, 300 + (contest_.classes() ? 100 : 600) * epoch);
      if (entry) return entry;
    }
    return {};
  }

  /// Inserts an entry before the first that it beats.
  ACCRETE_LAZY void rank(Entry entry) {
    if (!entry) return;
    Index place = 0;
    while (place < ranking_.size() && !contest_.compare(*entry, *ranking_[place]).exceeds(0))
      ++place;
    for (; place < ranking_.size(); ++place) std::swap(entry, ranking_[place]);
    ranking_.add(std::move(entry));
  }

  /// Leaves the best size, and after it the first larger one that did not beat it.
  ACCRETE_LAZY void grow() {
    for (Index units = 4; units > 0 && ranking_.empty(); units /= 2) rank(bayesian({units}, false));
    if (ranking_.empty()) return;
    const std::initializer_list<Index> ladder[]{{8, 6}, {14, 10}, {22, 16}, {32, 24}, {48, 32}};
    bool decorrelate = false;
    for (const std::initializer_list<Index>& hidden : ladder) {
      if (nearly_exact() && !quick_ && !std::exchange(precise_, true))
        workshop_->supervisor().plan(plan_->work *= contest_.few_rows() ? 1.3 : 2.3);
      Entry next = bayesian(hidden, decorrelate);
      if (!next) return;
      if (&hidden == &ladder[0] && workshop_->data().correlated()) {
        Entry other = bayesian(hidden, true);
        decorrelate = other && contest_.compare(*other, *next, -0.05).exceeds(0);
        if (decorrelate) next = std::move(other);
      }
      if (!advance(std::move(next))) return;
    }
  }

  /// Returns whether a still larger size is worth trying.
  ACCRETE_LAZY bool advance(Entry next) {
    // A committee cancels much of a deep network's variance, which favours the larger of two.
    const bool deep = ranking_[0]->recipe.architecture.depth() > 1;
    const Gain gain = contest_.compare(*next, *ranking_[0], deep ? 0.05 : 0);
    const bool second_failure = !gain.exceeds(0) && ranking_.size() == 2;
    if (second_failure) return false;
    if (gain.exceeds(0)) ranking_.truncate(0);
    ranking_.add(std::move(next));
    // The first deep network may fail by bad luck where a larger one would not.
    return gain.exceeds(deep ? 0 : -3);
  }

  Contest contest_;
  Workshop* workshop_;
  Plan* plan_;
  bool quick_;
  /// There is next to no noise, so more training keeps paying.
  bool precise_ = false;
  /// At most two sizes under Bayesian regularisation, and two wide networks.
  List<Entry> ranking_ = List<Entry>(4);
};

}  // namespace accrete::detail
