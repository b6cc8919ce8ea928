#pragma once

#include <vector>

#include "accrete/core/list.hpp"
#include "accrete/fit/candidates/plan.hpp"
#include "accrete/fit/candidates/supervisor.hpp"

namespace accrete::detail {

/// How much lower one loss is than another on the same held-out rows.
struct Gain {
  double mean = 0;
  double standard_error = 0;

  /// The holder's own mean.
  double baseline = 0;

  /// Over the rows that both have, those of the first folds, with each row's loss to some power.
  ACCRETE_LAZY Gain(const HeldOut& challenger, const HeldOut& holder, bool classes,
                    double power = 1) {
    const HeldOut& shorter = challenger.rows() < holder.rows() ? challenger : holder;
    const auto loss = [&](const HeldOut& of, Index p) {
      return std::pow(row_loss(of, p, classes), power);
    };
    const auto gain = [&](Index p) { return loss(holder, p) - loss(challenger, p); };
    baseline = shorter.mean([&](Index p) { return loss(holder, p); });
    mean = shorter.mean(gain);
    standard_error = std::sqrt(shorter.mean([&](Index p) { return std::pow(gain(p) - mean, 2); }) /
                               static_cast<double>(shorter.rows()));
  }

  bool exceeds(double errors) const {
    return is_finite(standard_error) && mean > errors * standard_error;
  }
  bool clear() const { return !is_finite(standard_error) || std::abs(mean) > 1.5 * standard_error; }
};

/// Where members train and are judged: each fold's rows, made on first use.
class Workshop {
 public:
  struct Fold {
    TrainingSet training;
    Rows held_out;
  };

  Workshop(const FitData& data, Supervisor& supervisor)
      : data_(&data), supervisor_(&supervisor), folds_(List<Fold>::of(data.folds().count())) {}

  const FitData& data() const { return *data_; }
  Supervisor& supervisor() const { return *supervisor_; }

  ACCRETE_LAZY const Fold& fold(Index index) {
    Fold& wanted = folds_[index];
    if (wanted.held_out) return wanted;
    // Large folds are not kept, so that memory does not grow with their number.
    if (data_->rows() * data_->encodings().warped.features() > 1'000'000) free_folds();
    return wanted = {training_set(index), data_->held_out_rows(index)};
  }

  /// Frees the folds.
  ACCRETE_LAZY TrainingSet all_rows() {
    free_folds();
    return training_set(FitData::everything);
  }

  ACCRETE_LAZY void train(Member& member, const TrainingSet& set, double share) const {
    member.train(set, share, [&] { return supervisor_->proceed(); });
    supervisor_->count(share * member.recipe.work(set.plain->all_rows()));
  }

  ACCRETE_LAZY void predict(HeldOut& held_out, std::vector<Network> networks,
                            const Fold& rows) const {
    data_->predict(held_out, data_->encodings().warped, std::move(networks), rows.held_out,
                   rows.training.plain);
  }

 private:
  void free_folds() {
    for (Fold& each : folds_) each = {};
  }

  ACCRETE_LAZY TrainingSet training_set(Index index) const {
    return data_->training_set(index, data_->encodings().warped, data_->rows(), Precision::single);
  }

  const FitData* data_;
  Supervisor* supervisor_;
  List<Fold> folds_;
};

/// A recipe under test: a member for each of the first folds, and what they predict.
struct Trial {
  ACCRETE_LAZY Trial(const Recipe& how, std::uint64_t first_seed, Index most_folds)
      : recipe(how), seed(first_seed), members(most_folds) {}

  Recipe recipe;
  std::uint64_t seed = 0;
  List<Member> members;
  HeldOut held_out = {};

  ACCRETE_LAZY void extend_to(Index folds, Workshop& workshop) {
    for (Index f = members.size(); f < folds; ++f) {
      const Workshop::Fold& fold = workshop.fold(f);
      workshop.train(members.add(recipe, derive_seed(seed, f)), fold.training, 1);
      workshop.predict(held_out, alone(members.back().network()), fold);
    }
  }
};

}  // namespace accrete::detail
