#pragma once

#include <accrete/accrete.hpp>
#include <vector>

struct NamedTrainer {
  const char* name;
  accrete::AnyTrainer trainer;
};

inline std::vector<NamedTrainer> named_trainers() {
  using namespace accrete;
  return {{"Backprop", Backprop{}},
          {"OwoHwo", OwoHwo{}},
          {"ConjugateGradient", ConjugateGradient{}},
          {"LayerByLayer", LayerByLayer{}},
          {"LevenbergMarquardt", LevenbergMarquardt{}},
          {"Bfgs", Bfgs{}},
          {"Lbfgs", Lbfgs{}},
          {"Adam", Adam{}},
          {"Automatic", Automatic{}}};
}
