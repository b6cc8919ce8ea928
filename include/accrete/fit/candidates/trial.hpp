#pragma once

// A recipe under test, with one network for each fold.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "accrete/fit/candidates/candidate.hpp"
#include "accrete/fit/candidates/member.hpp"

namespace accrete::detail {

class Trial final : public Candidate {
 public:
  Trial(std::shared_ptr<TrainingSets> sets, Recipe how, std::uint64_t seed, Supervisor& supervisor,
        std::string name = {})
      : Candidate(sets->data(), sets->view()),
        recipe(std::move(how)),
        sets_(std::move(sets)),
        seed_(seed),
        supervisor_(&supervisor),
        name_(std::move(name)) {}

  Committee finish() override { return train(FitData::everything); }
  std::string describe() const override { return name_.empty() ? recipe.describe() : name_; }
  bool uses_slopes() const override { return sets_->has_slopes(); }

  const std::shared_ptr<TrainingSets>& sets() const { return sets_; }

  Recipe recipe;
  std::vector<Member> members;

 private:
  bool predict_fold(Index fold, HeldOut& held_out) override {
    predict_with(train(fold), fold, held_out);
    return true;
  }

  Committee train(Index fold) {
    const TrainingSet& set = sets_->without(fold);
    Member& member = members.emplace_back(recipe, derive_seed(seed_, fold));
    member.train(set, 1, *supervisor_);
    return with_members({member.network()}, set.plain);
  }

  std::shared_ptr<TrainingSets> sets_;
  std::uint64_t seed_;
  Supervisor* supervisor_;
  std::string name_;
};

}  // namespace accrete::detail
