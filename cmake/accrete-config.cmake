include(CMakeFindDependencyMacro)

if(NOT TARGET Eigen3::Eigen)
  find_dependency(Eigen3 CONFIG)
endif()
if(NOT TARGET accrete::accrete)
  include(${CMAKE_CURRENT_LIST_DIR}/accrete-targets.cmake)
  target_link_libraries(accrete::accrete INTERFACE Eigen3::Eigen)
endif()
