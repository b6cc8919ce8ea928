#pragma once

// The self-scaled Broyden update of a dense inverse Hessian.

#include <algorithm>
#include <cmath>
#include <memory>

#include "accrete/trainers/detail/quasi_newton.hpp"

namespace accrete::detail {

/// An inverse Hessian H that is held whole.
class BroydenInverse : public InverseHessian {
 public:
  /// The self-scaled Broyden update, with s the step, y the change of gradient and t = H·y:
  ///   H ← τ·(H − t·tᵀ/yᵀt + φ·yᵀt·v·vᵀ) + s·sᵀ/yᵀs,   v = s/yᵀs − t/yᵀt.
  /// φ = 1 is BFGS. Al-Baali's τ and φ enlarge an H that has become too timid, which plain BFGS
  /// is slow to do.
  void update(double factor, const Vector& old_gradient, const Vector& gradient,
              Vector& direction) final {
    const Vector s = factor * direction;
    const Vector y = gradient - old_gradient;
    // The direction is −H·g, so the old one less the new is H·y.
    Vector t = direction;
    direction = downhill(gradient);
    t -= direction;
    const double y_s = dot(y, s);
    const double y_t = dot(y, t);
    if (y_s <= 0 || y_t <= 0) return;

    const double b = -factor * dot(old_gradient, s) / y_s;  // sᵀH⁻¹s/yᵀs
    const double h = y_t / y_s;
    const double tau = std::clamp(b, 1.0, 100.0);
    const double phi = broyden_parameter(b, h);

    // Multiplied out, H ← τ·H + s·uᵀ + t·wᵀ.
    const Vector u = (1 + tau * phi * h) / y_s * s - tau * phi / y_s * t;
    const Vector w = -tau * phi / y_s * s + tau * (phi - 1) / y_t * t;
    defer(tau, {&s, &t, &u, &w});

    direction = direction + (tau - 1) * direction - dot(u, gradient) * s - dot(w, gradient) * t;
  }

 private:
  /// H ← scale·H + s·uᵀ + t·wᵀ for the factors s, t, u and w, by the next product.
  virtual void defer(double scale, std::initializer_list<const Vector*> factors) = 0;

  /// As near the symmetric rank-one update as keeps H well inside the positive definite matrices.
  static double broyden_parameter(double b, double h) {
    const double a = b * h - 1;
    if (a <= 1e-9) return 1;
    const double rho = std::min(1.0, h * (1 - std::sqrt(a / (1 + a))));
    const double theta = std::max((rho - 1) / a, std::min(1 / rho, (1 - b) / b));
    return (1 - theta) / (1 + a * theta);
  }
};

/// H as the upper triangle of a dense matrix. Each update is left pending and
/// applied during the next product, so an iteration reads H once.
template <Real T>
class DenseInverse final : public BroydenInverse {
 public:
  explicit DenseInverse(Index size)
      : size_(size), matrix_(padded<T>(size), size), vectors_(vector_count, size) {}

  void reset(double scale) override {
    matrix_.clear();
    vectors_.clear();
    for (Index i = 0; i < size_; ++i) matrix_.view()(i, i) = 1;
    pending_scale_ = scale;
  }

  Vector downhill(const Vector& gradient) override {
    const Panel<T> v = vectors_.view();
    convert(gradient.data(), size_, v[operand]);
    dispatch<T>([&]<class P>() ACCRETE_KERNEL {
      constexpr Index group = std::min<Index>(P::Set::registers / 8, P::lanes);
      for (Index i = 0; i < size_; i += group) sweep<P, group>(i);
    });
    Vector result = -VectorOf<T>::Map(v[result_sum], size_).template cast<double>();
    vectors_.clear();
    pending_scale_ = 1;
    return result;
  }

 private:
  enum Row : Index { left_s, left_t, right_u, right_w, operand, result_sum, vector_count };

  void defer(double scale, std::initializer_list<const Vector*> factors) override {
    pending_scale_ = scale;
    Index row = left_s;
    for (const Vector* factor : factors) convert(factor->data(), size_, vectors_.view()[row++]);
  }

  /// Updates a group of rows from their diagonal square on, and adds their part of H·g. Beyond
  /// that square each entry also stands for its mirror image.
  template <class P, Index Group>
  ACCRETE_INLINE void sweep(Index first) {
    const Panel<T> h = matrix_.view().slice(first, Group);
    const Panel<T> v = vectors_.view();
    const P scale = pending_scale_;
    P s[Group], t[Group], own_g[Group], sums[Group];
    ACCRETE_UNROLL
    for (Index r = 0; r < Group; ++r) {
      s[r] = v(left_s, first + r);
      t[r] = v(left_t, first + r);
      own_g[r] = v(operand, first + r);
      sums[r] = 0;
    }
    const Index diagonal = first - first % P::lanes;
    for (Index c = diagonal; c < h.cols; c += P::lanes) {
      const P u = P::load(v[right_u] + c);
      const P w = P::load(v[right_w] + c);
      const P g = P::load(v[operand] + c);
      P mirrored = P::load(v[result_sum] + c);
      ACCRETE_UNROLL
      for (Index r = 0; r < Group; ++r) {
        const P entry = mad(s[r], u, mad(t[r], w, scale * P::load(h[r] + c)));
        entry.store(h[r] + c);
        sums[r] = mad(entry, g, sums[r]);
        mirrored = mad(entry, own_g[r], mirrored);
      }
      if (c != diagonal) mirrored.store(v[result_sum] + c);
    }
    ACCRETE_UNROLL
    for (Index r = 0; r < Group; ++r) v(result_sum, first + r) += sums[r].sum();
  }

  Index size_;
  Buffer<T> matrix_;
  Buffer<T> vectors_;
  double pending_scale_ = 1;
};

inline std::unique_ptr<InverseHessian> dense_inverse(Index size, Precision precision) {
  if (precision == Precision::single) return std::make_unique<DenseInverse<float>>(size);
  return std::make_unique<DenseInverse<double>>(size);
}

}  // namespace accrete::detail
