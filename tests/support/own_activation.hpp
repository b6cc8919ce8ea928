#pragma once

#include <accrete/net/activations.hpp>

/// An activation as a user writes one, on the packs that the build's flags allow.
struct Softsign {
  static constexpr std::string_view name = "softsign";
  static constexpr double low = -1;
  static constexpr double high = 1;

  template <accrete::Real T>
  static accrete::Pack<T> value(accrete::Pack<T> n) {
    return n / sqrt(mad(n, n, 1));
  }
  template <accrete::Real T>
  static accrete::Pack<T> slope(accrete::Pack<T> h) {
    return (1 - h * h) * sqrt(1 - h * h);
  }
  static accrete::Pack<double> inverse(const accrete::Pack<double>& h) {
    return h / sqrt(1 - h * h);
  }
};

/// The same for the packs of any instruction set, and never inlined into a kernel.
struct WideSoftsign : Softsign {
  template <class P>
  ACCRETE_OUTLINE static P value(P n) {
    return n / sqrt(mad(n, n, 1));
  }
  template <class P>
  ACCRETE_OUTLINE static P slope(P h) {
    return (1 - h * h) * sqrt(1 - h * h);
  }
  template <class P>
  static P inverse(P h) {
    return h / sqrt(1 - h * h);
  }
};
