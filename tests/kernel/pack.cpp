#include "support/fixtures.hpp"

namespace {

/// f of each number, by the packs of the chosen instruction set.
template <Real T, class Function>
VectorOf<T> by_packs(const VectorOf<T>& x, Function f) {
  Buffer<T> row(1, x.size());
  convert(x.data(), x.size(), row.view().data);
  map(row.view(), f, row.view());
  return VectorOf<T>::Map(row.view().data, x.size());
}

}  // namespace

TEMPLATE_TEST_CASE("each lane of a pack follows scalar arithmetic", "", float, double) {
  const VectorOf<TestType> x = random_table<TestType>(37, 1, 1);
  const VectorOf<TestType> y =
      by_packs(x, [](auto p) { return mad(clamp(p, -0.5, 0.5), p - 2, sqrt(abs(p)) / 3); });
  for (Index i = 0; i < x.size(); ++i) {
    const double n = x[i];
    CHECK(y[i] ==
          Approx(std::clamp(n, -0.5, 0.5) * (n - 2) + std::sqrt(std::abs(n)) / 3).margin(1e-6));
  }
  CHECK(dispatch<TestType>([&]<class P>() { return P::load(x.data()).sum(); }) ==
        Approx(x.head(lanes<TestType>()).sum()).margin(1e-5));
}

TEMPLATE_TEST_CASE("exp and log are good to a few roundings over their whole range", "", float,
                   double) {
  using Limits = std::numeric_limits<TestType>;
  using Numbers = VectorOf<TestType>;
  const auto worst = [](const Numbers& x, const Numbers& y, auto exact) {
    long double most = 0;
    for (Index i = 0; i < x.size(); ++i) most = std::max(most, std::abs(y[i] / exact(x[i]) - 1));
    return most / Limits::epsilon();
  };
  const auto reach =
      static_cast<TestType>(GENERATE(1e-3, 2.0, -0.999 * std::log(double{Limits::min()})));
  const Numbers x = Numbers::LinSpaced(4000, -reach, reach);
  const Numbers powers = by_packs(x, [](auto p) { return exp(p); });
  CHECK(worst(x, powers, [](long double n) { return std::exp(n); }) < 2);
  const Numbers apart = (powers.array() == 1).select(2, powers);
  CHECK(worst(apart, by_packs(apart, [](auto p) { return log(p); }),
              [](long double n) { return std::log(n); }) < 3);
}

TEMPLATE_TEST_CASE(
    "exp and log of extreme numbers are the standard library's, and spare their neighbours", "",
    float, double) {
  using Limits = std::numeric_limits<TestType>;
  const TestType extreme =
      GENERATE(TestType{0}, TestType{-3000}, Limits::denorm_min(), Limits::max(),
               Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN());
  const VectorOf<TestType> plain = VectorOf<TestType>::Constant(2, 0.7F);
  VectorOf<TestType> mixed = plain;
  mixed[1] = extreme;
  const auto check = [&](auto f, TestType expected) {
    const VectorOf<TestType> y = by_packs(mixed, f);
    CHECK(y[0] == by_packs(plain, f)[0]);
    CHECK((is_nan(expected) ? is_nan(y[1]) : y[1] == Approx(expected)));
  };
  check([](auto p) { return exp(p); }, std::exp(extreme));
  check([](auto p) { return log(p); }, std::log(extreme));
}
