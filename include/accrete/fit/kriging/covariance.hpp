#pragma once

// How a Gaussian process's values and slopes vary together.

#include <array>

#include "accrete/kernel/sums.hpp"

namespace accrete::detail {

enum class Kernel { squared_exponential, matern };

/// The correlation k of two points whose squared distance is r², and its first three derivatives by
/// r². Matérn's is that of order 5/2, for functions with two derivatives.
template <class P>
ACCRETE_INLINE std::array<P, 4> correlation(Kernel kernel, const P& r2) {
  constexpr double least_exponent = -80;  // products of smaller numbers would be denormal, and slow
  if (kernel == Kernel::squared_exponential) {
    const P k = exp(greater(-0.5 * r2, least_exponent));
    return {k, -0.5 * k, 0.25 * k, -0.125 * k};
  }
  const P s = sqrt(5 * r2);
  const P decay = exp(greater(0 - s, least_exponent));
  // The last has a pole at 0, where it only ever multiplies r⁴.
  return {(1 + s + s * s / 3) * decay, -5.0 / 6 * (1 + s) * decay, 25.0 / 12 * decay,
          -125.0 / 24 * decay / greater(s, 1e-100)};
}

/// Measurements of a function f, a column each: c·f(z) + u·∇f(z). A value has c = 1 and u = 0, and
/// a slope has c = 0.
struct Measurements {
  Panel<const double> z;
  Panel<const double> u;
  const double* c = nullptr;
};

/// One measurement a beside a pack of others b. With d = z_a − z_b, A = d·u_a and B = d·u_b,
///
///     K = c_a·c_b·k + 2·k′·(c_b·A − c_a·B − u_a·u_b) − 4·k″·A·B.
template <class P>
struct MeasurementPairs {
  ACCRETE_INLINE MeasurementPairs(Kernel kernel, const Measurements& a, Index p,
                                  const Measurements& b, Index first)
      : own_c(a.c[p]), other_c(P::load(b.c + first)) {
    P r2 = 0;
    P alignment = 0;
    for (Index f = 0; f < a.z.rows; ++f) {
      const P d = a.z(f, p) - P::load(b.z[f] + first);
      const P u = P::load(b.u[f] + first);
      r2 = mad(d, d, r2);
      along_own = mad(d, a.u(f, p), along_own);
      along_other = mad(d, u, along_other);
      alignment = mad(u, a.u(f, p), alignment);
    }
    mixed = other_c * along_own - own_c * along_other - alignment;
    k = correlation(kernel, r2);
  }

  /// K, or with `order` 1 its derivative by r².
  ACCRETE_INLINE P covariance(int order = 0) const {
    return own_c * other_c * k[order] + 2 * k[order + 1] * mixed -
           4 * k[order + 2] * along_own * along_other;
  }

  P own_c;
  P other_c;
  P along_own = 0;    ///< A
  P along_other = 0;  ///< B
  P mixed;            ///< what k′ multiplies
  std::array<P, 4> k;
};

/// Writes K, with a row for each of `a` and a column for each of `b`.
inline void covariances(Kernel kernel, const Measurements& a, const Measurements& b,
                        Panel<double> out) {
  dispatch<double>([&]<class P>() ACCRETE_KERNEL {
    for (Index p = 0; p < a.z.cols; ++p) {
      for (Index c = 0; c < b.z.cols; c += P::lanes)
        MeasurementPairs<P>(kernel, a, p, b, c).covariance().store(out[p] + c);
    }
  });
}

/// Σ W∘∂K/2 as one feature of z and u is stretched, by the logarithm of that stretch, for each
/// feature. W is symmetric, and its padding is 0.
inline Vector stretch_gradient(Kernel kernel, const Measurements& a, Panel<const double> w) {
  Buffer<double> in_lanes(a.z.rows, lanes<double>());
  const Panel<double> sums = in_lanes.view();
  Vector gradient(sums.rows);
  dispatch<double>([&]<class P>() ACCRETE_KERNEL {
    for (Index p = 0; p < w.rows; ++p) {
      for (Index c = 0; c < w.cols; c += P::lanes) {
        const MeasurementPairs<P> pairs(kernel, a, p, a, c);
        const P weight = P::load(w[p] + c);
        // By r², by A (and so for B, by symmetry), and by u_a·u_b
        const P by_square = weight * pairs.covariance(1);
        const P by_along =
            weight * (4 * pairs.k[1] * pairs.other_c - 8 * pairs.k[2] * pairs.along_other);
        const P by_alignment = weight * -2 * pairs.k[1];
        for (Index f = 0; f < sums.rows; ++f) {
          const P d = a.z(f, p) - P::load(a.z[f] + c);
          const P of_own = mad(by_along, d, by_alignment * P::load(a.u[f] + c));
          mad(by_square * d, d, mad(of_own, a.u(f, p), P::load(sums[f]))).store(sums[f]);
        }
      }
    }
    for (Index f = 0; f < sums.rows; ++f) gradient[f] = P::load(sums[f]).sum();
  });
  return gradient;
}

}  // namespace accrete::detail
