#pragma once

#include <benchmark/benchmark.h>

#include <accrete/model/model.hpp>
#include <accrete/net/mlp.hpp>
#include <cmath>

#include "inputs.hpp"

/// A float 8-32-1 network, and what `fit` made of 2,000 rows of eight inputs.
const accrete::Mlp<float>& network();
const accrete::Model<float>& fitted();

/// Nobody is timed on another answer than the library's.
inline void check_agreement(benchmark::State& state, float found, float expected,
                            float tolerance = 1e-4F) {
  if (!(std::abs(found - expected) <= tolerance)) state.SkipWithError("the prediction is wrong");
}

/// Times `predict(row)`, which returns the value, on rows that change from call to call.
template <class Subject, class Predict>
void time_rows(benchmark::State& state, const Subject& subject, Predict predict,
               float tolerance = 1e-4F) {
  constexpr accrete::Index rows = 256;
  accrete::MatrixOf<float> x = random_inputs(rows);
  check_agreement(state, predict(x.data()), subject.predict(x)(0, 0), tolerance);
  accrete::Index row = 0;
  for ([[maybe_unused]] auto _ : state)
    benchmark::DoNotOptimize(predict(&x(row++ & (rows - 1), 0)));
}

/// Batches of each size, on one thread and on all.
void batch_sizes(benchmark::internal::Benchmark* batch);
