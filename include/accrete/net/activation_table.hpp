#pragma once

// An activation as a table of functions, so that it can be chosen at run time.

#include <string_view>

#include "accrete/core/error.hpp"
#include "accrete/net/activations.hpp"

namespace accrete {

/// An activation with its type erased. A call covers a whole panel, so the indirection costs
/// nothing, and passes and trainers are compiled once for all activations.
struct ActivationTable {
  template <Real T>
  struct Kernels {
    void (*activate)(Panel<T> values);                            ///< n ← f(n)
    void (*apply_slope)(Panel<T> deltas, Panel<const T> values);  ///< δ ← δ∘f′
  };

  std::string_view name;
  double low;
  double high;
  Kernels<float> single;
  Kernels<double> full;
  void (*invert)(Panel<double> values);  ///< h ← f⁻¹(h)

  /// Whether it grows without bound, as a rectifier does, instead of saturating.
  bool rectifies() const { return high >= huge; }

  template <Real T>
  const Kernels<T>& in() const {
    if constexpr (std::same_as<T, float>) {
      return single;
    } else {
      return full;
    }
  }
};

namespace detail {

template <Activation A, Real T>
void activate(Panel<T> values) {
  map(
      values, [](Pack<T> n) { return A::value(n); }, values);
}

template <Activation A, Real T>
void apply_slope(Panel<T> deltas, Panel<const T> values) {
  map(
      deltas, [](Pack<T> delta, Pack<T> h) { return delta * A::slope(h); }, deltas, values);
}

template <Activation A>
void invert(Panel<double> values) {
  map(
      values, [](Pack<double> h) { return A::inverse(h); }, values);
}

}  // namespace detail

template <Activation A>
inline constexpr ActivationTable activation_table{
    A::name,
    A::low,
    A::high,
    {detail::activate<A, float>, detail::apply_slope<A, float>},
    {detail::activate<A, double>, detail::apply_slope<A, double>},
    detail::invert<A>};

/// One of the library's activations, by name.
inline const ActivationTable& find_activation(std::string_view name) {
  for (const ActivationTable* table : {&activation_table<Tanh>, &activation_table<Logistic>,
                                       &activation_table<Bipolar>, &activation_table<Squareplus>}) {
    if (table->name == name) return *table;
  }
  detail::fail("the activation must be tanh, logistic, bipolar or squareplus, not '", name, "'");
}

}  // namespace accrete
