#pragma once

#include <optional>

#include "accrete/objective/pass.hpp"

namespace accrete {
namespace detail {

/// The fused pass: each block goes forward, through the loss and backward while it is in cache.
template <Real T>
class GradientPass {
 public:
  explicit GradientPass(const Problem& problem)
      : pass_(problem, {problem.architecture.shapes(), 2}), weights_(problem.architecture.size()) {}

  /// Returns the mean loss over a range of rows and, if asked, writes its gradient.
  double run(const Problem& problem, const Vector& weights, Vector* gradient, Selection range) {
    convert(weights.data(), weights.size(), weights_.data());
    pass_.reduce(range, [&](Signals<T>& block, Sums<T>& sums) {
      block.forward(weights_.data());
      sums.scalar(0) += problem.loss->evaluate(block);
      sums.scalar(1) += block.total_weight();
      if (gradient == nullptr) return;
      block.backward(weights_.data());
      for (Index l = 0; l <= block.depth(); ++l) {
        sums.add(static_cast<std::size_t>(l), block.deltas(l), block.basis(l));
      }
    });
    const double divisor = problem.divisor(total_weight());
    if (gradient != nullptr) {
      gradient->resize(weights.size());
      std::fill_n(gradient->data(), weights.size(), 0.0);
      add_scaled(gradient->data(), ratio(2, divisor), pass_.total(), weights.size());
    }
    return ratio(pass_.scalar(0), divisor);
  }

  double total_weight() const { return pass_.scalar(1); }

 private:
  Pass<T> pass_;
  VectorOf<T> weights_;
};

}  // namespace detail

/// The cost of a problem as a function of the flat weights: all that most trainers need.
class Objective {
 public:
  explicit Objective(Problem problem)
      : problem_(std::move(problem)), range_{0, problem_.rows->rows()} {
    detail::check_match(problem_.architecture, *problem_.rows, "data");
    if (problem_.precision == Precision::single) {
      single_.emplace(problem_);
    } else {
      full_.emplace(problem_);
    }
  }

  const Problem& problem() const { return problem_; }
  const Architecture& architecture() const { return problem_.architecture; }

  double cost(const Vector& weights) { return evaluate(weights, nullptr); }

  /// Returns the cost, with the same bits as `cost`, and writes its gradient, which points uphill
  /// and is zero for frozen weights.
  double gradient(const Vector& weights, Vector& gradient) { return evaluate(weights, &gradient); }

  /// From now on the loss is averaged over these consecutive rows of this process.
  void use_rows(Selection range) { range_ = range; }
  void use_all_rows() { range_ = {0, problem_.rows->rows()}; }

  /// The sum of the row weights in the latest evaluation.
  double total_weight() const { return single_ ? single_->total_weight() : full_->total_weight(); }

 private:
  double evaluate(const Vector& weights, Vector* gradient) {
    const double loss = single_ ? single_->run(problem_, weights, gradient, range_)
                                : full_->run(problem_, weights, gradient, range_);
    const double penalty = problem_.penalty.evaluate(weights, gradient);
    if (gradient != nullptr) std::fill_n(gradient->data(), problem_.frozen, 0.0);
    return loss + penalty;
  }

  Problem problem_;
  Selection range_;
  std::optional<detail::GradientPass<float>> single_;
  std::optional<detail::GradientPass<double>> full_;
};

}  // namespace accrete
