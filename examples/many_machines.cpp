// Training on rows that are dealt out over MPI ranks: mpirun -n 2 many_machines [ROWS]

#include <accrete/accrete.hpp>
#include <accrete/io/mpi.hpp>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  int status = 0;
  try {
    const accrete::Index rows = argc > 1 ? std::stol(argv[1]) : 200'000;
    const accrete::Team team = accrete::mpi_team(MPI_COMM_WORLD);
    const accrete::Index first = rows * team.rank() / team.size();
    const auto mine = accrete::problems::fm(first, rows * (team.rank() + 1) / team.size() - first);
    const Eigen::MatrixXd X = mine.x(), Y = mine.y();

    const auto data = accrete::Dataset<double>::shard(X, Y, team);
    auto net = accrete::make_mlp(data, {.hidden = {20}});
    const auto report = accrete::train(net, data, accrete::LevenbergMarquardt{},
                                       {.max_iterations = 20, .threads = 1});
    const auto model = accrete::fit(X, Y, {.effort = accrete::Effort::quick}, team);
    if (team.rank() == 0) std::cout << report.summary() << '\n' << model.summary();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    status = 1;
  }
  MPI_Finalize();
  return status;
}
