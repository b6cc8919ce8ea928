#pragma once

#include "accrete/train/whitened.hpp"
#include "accrete/trainers/line_search.hpp"

namespace accrete {
namespace detail {

inline double knob(const char* name, double fallback) { const char* v = std::getenv(name); return v ? std::atof(v) : fallback; }

/// The inverse Hessian H of self-scaled BFGS, as the upper triangle of a dense matrix. Each update
/// is left pending and applied during the next product, so an iteration reads H once.
template <Real T>
class DenseInverse {
 public:
  explicit DenseInverse(Index size)
      : size_(size), matrix_(padded<T>(size), size), vectors_(6, size) {}

  void reset(double scale) {
    matrix_.clear();
    vectors_.clear();
    for (Index i = 0; i < size_; ++i) matrix_.view()(i, i) = 1;
    pending_scale_ = scale;
  }

  /// Takes in the step s = factor·d and replaces d = −H·g_old by the next direction.
  void update(double factor, const Vector& old_gradient, const Vector& gradient, Vector& direction) {
    const Vector h_g = times(gradient);
    Vector y = gradient;
    add_scaled(y, -1, old_gradient);
    Vector h_y = h_g;
    add_scaled(h_y, 1, direction);
    const double y_s = factor * dot(y, direction);
    const double y_h_y = dot(y, h_y);

    // H ← τ·(H − (Hy·sᵀ + s·(Hy)ᵀ)/yᵀs) + (1 + τ·yᵀHy/yᵀs)·s·sᵀ/yᵀs = τ·H + s·uᵀ + u·sᵀ.
    // τ = sᵀH⁻¹s/yᵀs, if above 1, enlarges an H that has become too timid (Al-Baali).
    Vector s = zeros(size_);
    Vector u = s;
    pending_scale_ = 1;
    if (y_s > 0 && y_h_y > 0) {
      static const double cap = knob("TAUCAP", 100), power = knob("TAUPOW", 1);
      const double tau = std::pow(std::clamp(-factor * factor * dot(old_gradient, direction) / y_s, 1.0, cap), power);
      add_scaled(s, factor, direction);
      add_scaled(u, (1 + tau * y_h_y / y_s) / (2 * y_s), s);
      add_scaled(u, -tau / y_s, h_y);
      pending_scale_ = tau;
    }
    convert(s.data(), size_, vectors_.view()[step_row]);
    convert(u.data(), size_, vectors_.view()[partner_row]);
    direction = zeros(size_);
    add_scaled(direction, -pending_scale_, h_g);
    add_scaled(direction, -dot(u, gradient), s);
    add_scaled(direction, -dot(s, gradient), u);
  }

 private:
  using P = Pack<T>;
  enum Row { step_row, partner_row, operand_row, result_row };
  static constexpr Index group = std::min<Index>(4, P::lanes);

  /// Applies the pending update and returns H·g.
  Vector times(const Vector& gradient) {
    const Panel<T> v = vectors_.view();
    convert(gradient.data(), size_, v[operand_row]);
    map(v.row(result_row), [] { return 0; });
    for (Index i = 0; i < size_; i += group) sweep(i);
    Vector result(size_);
    convert(v[result_row], size_, result.data());
    return result;
  }

  /// A group of rows from its diagonal square on. Beyond that square each entry also stands for
  /// its mirror image.
  void sweep(Index first) {
    const Panel<T> h = matrix_.view().slice(first, group);
    const Panel<T> v = vectors_.view();
    const T* s = v[step_row];
    const T* u = v[partner_row];
    const T* g = v[operand_row];
    T* result = v[result_row];
    const P scale = pending_scale_;
    P own_s[group], own_u[group], own_g[group], sums[group];
    ACCRETE_UNROLL
    for (Index r = 0; r < group; ++r) {
      own_s[r] = s[first + r];
      own_u[r] = u[first + r];
      own_g[r] = g[first + r];
      sums[r] = 0;
    }
    const Index diagonal = first - first % P::lanes;
    for (Index c = diagonal, end = size_; c < end; c += P::lanes) {
      const P other_s = P::load(s + c), other_u = P::load(u + c), other_g = P::load(g + c);
      P mirrored = P::load(result + c);
      ACCRETE_UNROLL
      for (Index r = 0; r < group; ++r) {
        const P entry = mad(own_s[r], other_u, mad(own_u[r], other_s, scale * P::load(h[r] + c)));
        entry.store(h[r] + c);
        sums[r] = mad(entry, other_g, sums[r]);
        mirrored = mad(entry, own_g[r], mirrored);
      }
      if (c != diagonal) mirrored.store(result + c);
    }
    ACCRETE_UNROLL
    for (Index r = 0; r < group; ++r) result[first + r] += sums[r].sum();
  }

  Index size_;
  Buffer<T> matrix_;
  Buffer<T> vectors_;
  double pending_scale_ = 1;
};

}  // namespace detail

/// Dense self-scaled BFGS on whitened inputs. The cost never rises.
struct Bfgs {
  /// Of the passes and the matrix; by default the network's.
  std::optional<Precision> precision = {};
  /// It refuses a network whose matrix would take more bytes than this.
  double memory_budget = 2e9;

  /// Starts on a problem that is already well scaled.
  static AnyState start_directly(Objective& objective) {
    const Index size = objective.architecture().size();
    return objective.problem().precision == Precision::single
               ? AnyState(detail::QuasiNewton(objective, detail::DenseInverse<float>(size)))
               : AnyState(detail::QuasiNewton(objective, detail::DenseInverse<double>(size)));
  }

  WhitenedState start(Objective& objective) const {
    const auto size = static_cast<double>(objective.architecture().size());
    const bool single = precision.value_or(objective.problem().precision) == Precision::single;
    detail::require_memory(size * size * (single ? 4 : 8), memory_budget, "Bfgs", "Lbfgs");
    return {objective.problem(),
            {.ridge = affordable_ridge(objective.problem(), detail::knob("RIDGE", 0)), .precision = precision},
            [](Objective& white) { return start_directly(white); }};
  }
};

}  // namespace accrete
