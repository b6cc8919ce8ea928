// race_peers PEER DATA.bin HIDDEN SECONDS SEED prints lines of `seconds mse`.
#include <exception>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>

#include "peers.hpp"

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(const race::Problem&)> peers{{"alglib", race::run_alglib},
                                                                    {"ceres", race::run_ceres},
                                                                    {"fann", race::run_fann},
                                                                    {"opencv", race::run_opencv}};
  if (argc < 2 || !peers.contains(argv[1])) {
    throw std::invalid_argument("expected alglib, ceres, fann or opencv");
  }
  peers.at(argv[1])(race::read_problem(argc - 1, argv + 1));
} catch (const std::exception& error) {
  std::cerr << "race_peers: " << error.what() << '\n';
  return 1;
}
