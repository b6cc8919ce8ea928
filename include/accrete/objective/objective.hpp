#pragma once

#include "accrete/data/stored_rows.hpp"
#include "accrete/objective/pass.hpp"

namespace accrete {
namespace detail {

/// The fused pass: each block goes forward, through the loss and backward while it is in cache.
class GradientPass {
 public:
  virtual ~GradientPass() = default;
  /// Returns the mean loss over a range of rows and, if asked, writes its gradient.
  virtual double run(const Problem& problem, const Vector& weights, Vector* gradient,
                     Selection range) = 0;
  /// The sum of the row weights in the latest run.
  virtual double total_weight() const = 0;
};

template <Real T>
class GradientPassIn final : public GradientPass {
 public:
  static Owned<GradientPass> make(const Problem& problem) {
    return Owned<GradientPass>(new GradientPassIn(problem));
  }

  explicit GradientPassIn(const Problem& problem)
      : pass_(problem, {problem.architecture.shapes(), 2}), weights_(problem.architecture.size()) {}

  double run(const Problem& problem, const Vector& weights, Vector* gradient,
             Selection range) override {
    convert(weights.data(), weights.size(), weights_.data());
    pass_.reduce(range, [&](Signals<T>& block, Sums<T>& sums) {
      block.forward(weights_.data());
      sums.scalar(0) += problem.loss->evaluate(block);
      sums.scalar(1) += block.total_weight();
      if (gradient == nullptr) return;
      block.backward(weights_.data());
      for (Index l = 0; l <= block.depth(); ++l) {
        sums.add(l, block.deltas(l), block.basis(l));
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

  double total_weight() const override { return pass_.scalar(1); }

 private:
  Pass<T> pass_;
  VectorOf<T> weights_;
};

}  // namespace detail

/// A precision with its type erased. A program compiles only the precisions whose tables it names.
struct PrecisionTable {
  template <Real T>
  explicit constexpr PrecisionTable(std::type_identity<T>)
      : precision(precision_of<T>),
        new_pass(detail::GradientPassIn<T>::make),
        cached(accrete::cached<T>) {}

  Precision precision;
  detail::Owned<detail::GradientPass> (*new_pass)(const Problem&);
  Rows (*cached)(Rows);
};

template <Real T>
inline constexpr PrecisionTable precision_table{std::type_identity<T>{}};

/// A template, so that only its callers compile the passes in both precisions.
template <Real Single = float>
const PrecisionTable& find_precision(Precision precision) {
  return precision == Precision::single ? precision_table<Single> : precision_table<double>;
}

/// The cost of a problem as a function of the flat weights: all that most trainers need.
class Objective {
 public:
  ACCRETE_LAZY explicit Objective(const Problem& problem)
      : Objective(problem, find_precision(problem.precision)) {}

  /// In this precision, whichever the problem names.
  ACCRETE_OUTLINE Objective(const Problem& problem, const PrecisionTable& precision)
      : problem_(problem), range_{0, problem.rows->rows()}, precision_(&precision) {
    detail::check_match(problem.architecture, *problem.rows, "data");
    problem_.precision = precision.precision;
    pass_ = precision.new_pass(problem_);
  }

  Objective(const Objective& other) : Objective(other.problem_, *other.precision_) {
    range_ = other.range_;
  }
  Objective(Objective&&) = default;
  Objective& operator=(const Objective& other) { return *this = Objective(other); }
  Objective& operator=(Objective&&) = default;

  const Problem& problem() const { return problem_; }
  const PrecisionTable& precision() const { return *precision_; }
  const Architecture& architecture() const { return problem_.architecture; }

  double cost(const Vector& weights) { return evaluate(weights, nullptr); }

  /// Returns the cost, with the same bits as `cost`, and writes its gradient, which points uphill
  /// and is zero for frozen weights.
  double gradient(const Vector& weights, Vector& gradient) { return evaluate(weights, &gradient); }

  /// From now on the loss is averaged over these consecutive rows of this process.
  void use_rows(Selection range) { range_ = range; }
  void use_all_rows() { range_ = {0, problem_.rows->rows()}; }

  /// The sum of the row weights in the latest evaluation.
  double total_weight() const { return pass_->total_weight(); }

 private:
  ACCRETE_OUTLINE double evaluate(const Vector& weights, Vector* gradient) {
    const double loss = pass_->run(problem_, weights, gradient, range_);
    const double penalty = problem_.penalty.evaluate(weights, gradient);
    if (gradient != nullptr) std::fill_n(gradient->data(), problem_.frozen, 0.0);
    return loss + penalty;
  }

  Problem problem_;
  Selection range_;
  const PrecisionTable* precision_;
  detail::Owned<detail::GradientPass> pass_;
};

}  // namespace accrete
