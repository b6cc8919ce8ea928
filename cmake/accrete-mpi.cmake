if(NOT TARGET accrete::mpi)
  add_library(accrete::mpi INTERFACE IMPORTED GLOBAL)
  target_link_libraries(accrete::mpi INTERFACE accrete::accrete MPI::MPI_CXX)
  # accrete uses MPI's C interface; the old C++ one only brings warnings.
  target_compile_definitions(accrete::mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
