#include "accrete/io/data_file.hpp"

#include "folder.hpp"
#include "npy_bytes.hpp"
#include "support/catch.hpp"

TEST_CASE("an array stays on disk unless it has markers or labels") {
  const TemporaryFolder folder;
  std::ofstream(folder / "a.npy", std::ios::binary) << npy_bytes<double>("<f8", "(3, 2)");
  const accrete::DataFile on_disk = accrete::read_data(folder / "a.npy");
  CHECK(on_disk.array);
  CHECK(on_disk.values(1) == Eigen::Vector3d(1, 3, 5));

  accrete::TableOptions options;
  options.missing = {"2"};
  options.categories = {"c2"};
  const accrete::DataFile loaded = accrete::read_data(folder / "a.npy", options);
  CHECK_FALSE(loaded.array);
  CHECK(accrete::is_nan(loaded.values(0)[1]));
  CHECK(loaded.column(1).levels == std::vector<std::string>{"1", "3", "5"});
  CHECK(loaded.values(1) == Eigen::Vector3d(0, 1, 2));
}
