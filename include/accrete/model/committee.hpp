#pragma once

#include <memory>

#include "accrete/core/list.hpp"
#include "accrete/model/domain_meter.hpp"
#include "accrete/net/signals.hpp"
#include "accrete/objective/losses.hpp"

namespace accrete::detail {

/// A model's parts, with the matrices rounded to the precision in which they are evaluated.
template <Real T>
struct RoundedParts {
  explicit RoundedParts(ModelParts exact)
      : parts(std::move(exact)),
        laplace(rounded(parts.laplace)),
        shapes(rounded(parts.domain.shapes)),
        weights(std::ssize(parts.members)) {
    for (const Network& member : parts.members) {
      weights.add(cast<T>(member.weights));
      cost += member.weights.size();
    }
  }

  static Buffer<T> rounded(const Matrix& matrix) {
    Buffer<T> result(matrix.rows(), matrix.cols());
    copy(panel(matrix), result.view());
    return result;
  }

  ModelParts parts;
  Buffer<T> laplace;
  Buffer<T> shapes;
  List<VectorOf<T>> weights;
  Index cost = 0;  ///< of one row, in multiply-adds
};

/// Evaluates a model on blocks, a pattern per column. Once built it neither allocates nor throws.
template <Real T>
class Committee {
 public:
  /// Sees a member that has just gone forward.
  using Visitor = FunctionRef<void(Index member, Signals<T>& block, const T* weights)>;

  Committee(const RoundedParts<T>& model, Index capacity)
      : model_(&model),
        size_(model.weights.size()),
        outputs_(parts().encoding.outputs()),
        inputs_(std::ssize(parts().encoding.inputs)),
        exact_(inputs_ + parts().encoding.features(), capacity),
        memory_((size_ + 2) * outputs_ + 1 + model.laplace.rows(), capacity),
        statuses_(List<Status>::of(capacity)),
        blocks_(size_),
        block_of_(size_),
        meter_(parts().domain, model.shapes.view(), capacity) {
    const Architecture* previous = nullptr;
    for (const Network& member : parts().members) {
      if (previous == nullptr || member.architecture != *previous)
        blocks_.add(member.architecture, 0, capacity);
      block_of_.add(blocks_.size() - 1);
      previous = &member.architecture;
    }
  }

  const ModelParts& parts() const { return model_->parts; }

  /// Encodes raw inputs, given with a pattern per column.
  template <Real From>
  void load(Panel<const From> x) noexcept {
    count_ = x.cols;
    for (Index i = 0; i < inputs_ && x.step == 1; ++i) convert(x[i], count_, raw()[i]);
    if (x.step != 1) copy(x, raw());
    encode(parts().encoding, raw(), features(), statuses_.begin());
  }

  /// The mean of the members; for classes, the probabilities.
  void predict(Visitor visit) noexcept {
    for (Signals<T>& block : blocks_) {
      block.resize(count_);
      for (Index f = 0; f < features().rows; ++f) convert(features()[f], count_, block.inputs()[f]);
    }
    map(mean(), [] { return 0; });
    const Pack<T> share = 1 / static_cast<double>(size_);
    for (Index k = 0; k < size_; ++k) {
      Signals<T>& block = blocks_[block_of_[k]];
      const T* weights = model_->weights[k].data();
      block.forward(weights);
      map(
          member_outputs(k), [](Pack<T> y) { return y; }, block.outputs());
      map(
          mean(), [&](Pack<T> y, Pack<T> sum) { return mad(y, share, sum); }, block.outputs(),
          mean());
      visit(k, block, weights);
    }
    if (!parts().encoding.classifies()) return;
    map(
        probabilities(), [&](Pack<T> y) { return y / parts().temperature; }, mean());
    softmax(probabilities());
  }
  void predict() noexcept {
    predict([](Index, Signals<T>&, const T*) {});
  }

  /// `predict`, and all that intervals and the domain check need.
  void assess(Visitor visit) noexcept {
    predict([&](Index k, Signals<T>& block, const T* weights) {
      if (k == 0 && model_->laplace.rows() > 0) find_leverage(block.basis(block.depth()));
      visit(k, block, weights);
    });
    if (!parts().encoding.classifies()) find_spread();
    meter_.measure(features());
    for (Index p = 0; p < count_; ++p) {
      Status& own = statuses_[p];
      if (own.ok() && distance(p) > 1) own = {Trust::far_from_data};
    }
  }
  void assess() noexcept {
    assess([](Index, Signals<T>&, const T*) {});
  }

  Panel<double> raw() { return exact_.view().slice(0, inputs_).columns(0, count_); }
  Panel<double> features() {
    return exact_.view().slice(inputs_, exact_.rows() - inputs_).columns(0, count_);
  }
  Panel<T> mean() { return rows(size_ * outputs_, outputs_); }
  Panel<T> probabilities() { return spread(); }
  DomainMeter<T>& meter() { return meter_; }

  Status status(Index p) const { return statuses_[p]; }
  T distance(Index p) { return meter_.distances()(0, p); }
  Uncertainty uncertainty(Index m, Index p) {
    return {mean()(m, p), spread()(m, p), leverage()(0, p)};
  }

  /// Output m in the user's units, or the probability of class m.
  double value(Index m, Index p) {
    if (status(p).trust == Trust::no_input) return missing;
    if (parts().encoding.classifies()) return probabilities()(m, p);
    const TargetColumn& target = parts().encoding.targets[static_cast<std::size_t>(m)];
    return target.centre + target.scale * mean()(m, p);
  }

  /// The interval's half width in the user's units, before the level's multiplier.
  double deviation(Index m, Index p) {
    const auto index = static_cast<std::size_t>(m);
    return parts().encoding.targets[index].scale *
           parts().intervals[index].deviation(uncertainty(m, p));
  }

  /// The value of the most probable class.
  double label(Index p) {
    if (status(p).trust == Trust::no_input) return missing;
    Index best = 0;
    for (Index m = 1; m < outputs_; ++m) best = mean()(m, p) > mean()(best, p) ? m : best;
    return parts().encoding.classes[static_cast<std::size_t>(best)].value;
  }

 private:
  Panel<T> rows(Index first, Index count) {
    return memory_.view().slice(first, count).columns(0, count_);
  }
  Panel<T> member_outputs(Index k) { return rows(k * outputs_, outputs_); }
  Panel<T> spread() { return rows((size_ + 1) * outputs_, outputs_); }
  Panel<T> leverage() { return rows((size_ + 2) * outputs_, 1); }

  void find_leverage(Panel<T> basis) {
    const Panel<T> whitened = rows((size_ + 2) * outputs_ + 1, basis.rows);
    constexpr Index strip = Index{2} * tile_rows;
    for (Index first = 0; first < basis.rows; first += strip) {
      const Index count = std::min(strip, basis.rows - first);
      multiply(whitened.slice(first, count),
               model_->laplace.view().slice(first, count).columns(0, first + count), basis);
    }
    column_energies(whitened, leverage());
  }

  /// The members' variance, with divisor size − 1.
  void find_spread() {
    const Pack<T> share = ratio(1, static_cast<double>(size_ - 1));
    map(spread(), [] { return 0; });
    for (Index k = 0; k < size_; ++k) {
      map(
          spread(),
          [&](Pack<T> y, Pack<T> centre, Pack<T> sum) {
            return mad((y - centre) * share, y - centre, sum);
          },
          member_outputs(k), mean(), spread());
    }
  }

  const RoundedParts<T>* model_;
  Index size_;
  Index outputs_;
  Index inputs_;
  Index count_ = 0;
  Buffer<double> exact_;
  Buffer<T> memory_;
  List<Status> statuses_;
  List<Signals<T>> blocks_;  ///< one for each run of members of the same architecture
  List<Index> block_of_;
  DomainMeter<T> meter_;
};

}  // namespace accrete::detail
