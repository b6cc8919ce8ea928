#include "support/fixtures.hpp"

TEST_CASE("pair products match the sum that defines them, in any number of shares") {
  const Index units = GENERATE(2, 21);  // so that either side lies along the lanes
  const Index parts = GENERATE(1, 3);
  const Matrix d = random_table(2 * units, 19, 1);
  const Matrix a = random_table(4, 19, 2);
  const Buffer<double> deltas = to_buffer(panel(d));
  const Buffer<double> basis = to_buffer(panel(a));
  detail::PairProducts products({units, units, true, 2}, {4, 4, true});
  detail::PairProducts::Scratch scratch;
  for (Index part = 0; part < parts; ++part)
    products.add({deltas.view(), deltas.view()}, {basis.view(), basis.view()}, scratch, part,
                 parts);

  const Index j = units - 1;
  const Vector left = d.row(j).cwiseProduct(d.row(0)) + d.row(units + j).cwiseProduct(d.row(units));
  Vector found(4);
  products.read(j, 0, 2, 1, found.data());
  CHECK(largest_difference(found, a.lazyProduct(left.cwiseProduct(a.row(2).transpose()))) < 1e-12);
}
