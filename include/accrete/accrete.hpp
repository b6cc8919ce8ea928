#pragma once

// Everything that needs Eigen alone. Tables, model files, exports and MPI are under io/.

#include "accrete/data/problems.hpp"
#include "accrete/init/make_mlp.hpp"
#include "accrete/init/separation.hpp"
#include "accrete/net/predictor.hpp"
#include "accrete/objective/errors.hpp"
#include "accrete/sizing/grow.hpp"
#include "accrete/sizing/net_control_search.hpp"
#include "accrete/sizing/prune.hpp"
#include "accrete/sizing/study.hpp"
#include "accrete/train/train.hpp"
#include "accrete/trainers/adam.hpp"
#include "accrete/trainers/backprop.hpp"
#include "accrete/trainers/bfgs.hpp"
#include "accrete/trainers/conjugate_gradient.hpp"
#include "accrete/trainers/layer_by_layer.hpp"
#include "accrete/trainers/lbfgs.hpp"
#include "accrete/trainers/levenberg_marquardt.hpp"
#include "accrete/trainers/owo.hpp"
#include "accrete/trainers/owo_hwo.hpp"
