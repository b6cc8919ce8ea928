#pragma once

#include "accrete/core/list.hpp"
#include "accrete/fit/candidates/supervisor.hpp"
#include "accrete/model/fit_data.hpp"

namespace accrete::detail {

/// Networks that have been judged on held-out rows.
struct Candidate {
  const Encoding* encoding = nullptr;
  HeldOut held_out = {};
  std::string description = {};
};

/// The models that networks have to beat: the targets' means, and a linear fit.
class Baselines {
 public:
  ACCRETE_LAZY Baselines(const FitData& data, Index folds, const Supervisor& supervisor)
      : data_(&data),
        encoding_(&data.encodings().plain),
        linear_(encoding_->features(), {}, encoding_->outputs(), activation_table<Tanh>) {
    // The evidence sets a regression's decay; for classes the held-out rows choose it.
    const List<double> decays =
        data.classifies() ? List<double>{3, 0.3, 0.03} : List<double>::of(1);
    auto results = List<HeldOut>::of(decays.size());
    constant = {
        encoding_,
        {},
        data.classifies() ? "the classes' shares; no input helps" : "the mean; no input helps"};
    for (Index fold = 0; fold < folds; ++fold) {
      const TrainingSet set = training_set(fold);
      const Rows held_out = data.held_out_rows(fold);
      data.predict(constant.held_out, *encoding_, alone(constant_network(set)), held_out,
                   set.plain);
      supervisor.run(decays.size(), [&](Index d) {
        data.predict(results[d], *encoding_, alone(linear_network(set, decays[d])), held_out,
                     set.plain);
      });
    }
    Index best = 0;
    for (Index d = 1; d < decays.size(); ++d)
      best = mean_loss(results[d], true) < mean_loss(results[best], true) ? d : best;
    decay_ = decays[best];
    linear = {encoding_, std::move(results[best]), recipe(decay_).describe()};
  }

  /// One of the two, trained on all the rows.
  ACCRETE_LAZY ModelParts model(const Candidate& which) const {
    const TrainingSet set = training_set(FitData::everything);
    return FitData::bare_model(
        *encoding_,
        alone(&which == &constant ? constant_network(set) : linear_network(set, decay_)),
        set.plain);
  }

  Candidate constant;
  Candidate linear;

 private:
  /// A linear model gains nothing measurable from more rows than these.
  ACCRETE_LAZY TrainingSet training_set(Index fold) const {
    return data_->training_set(
        fold, *encoding_, data_->classifies() ? 20'000 : Recipe::most_batch_rows, Precision::full);
  }

  Recipe recipe(double decay) const {
    return {data_->classifies() ? Recipe::Method::fixed_decay : Recipe::Method::evidence, linear_,
            data_->classifies() ? 60 : 8, decay};
  }

  ACCRETE_LAZY Network linear_network(const TrainingSet& set, double decay) const {
    Member member(recipe(decay), 1);
    member.train(set, 1, [] { return true; });
    return member.network();
  }

  ACCRETE_LAZY Network constant_network(const TrainingSet& set) const {
    Network network = make_network(linear_, set.plain, NetControl{.threads = set.threads});
    for (Index m = 0; m < linear_.outputs() && data_->classifies(); ++m) {
      double& share = linear_.output().threshold(network.weights.data(), m);
      share = std::log(share + 0.5 / static_cast<double>(set.plain->all_rows()));
    }
    return network;
  }

  const FitData* data_;
  const Encoding* encoding_;
  Architecture linear_;
  double decay_ = 0;
};

}  // namespace accrete::detail
