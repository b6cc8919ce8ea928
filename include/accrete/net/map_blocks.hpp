#pragma once

#include <vector>

#include "accrete/core/parallel.hpp"
#include "accrete/net/signals.hpp"

namespace accrete::detail {

/// Shows each block of a source to `visit`, in parallel and in no particular order.
template <Real T>
void map_blocks(const Architecture& architecture, const RowSource& source, int threads,
                FunctionRef<void(Index first, Signals<T>& block)> visit) {
  constexpr Index weights_per_task = Index{1} << 21;
  const Index task_rows = block_rows * ceil_div(weights_per_task, block_rows * architecture.size());
  const Index tasks = ceil_div(source.rows(), task_rows);
  threads = thread_count(threads, tasks);
  std::vector<Signals<T>> blocks;
  blocks.reserve(static_cast<std::size_t>(threads));
  for (int t = 0; t < threads; ++t) {
blocks.emplace_back(architecture, 0, std::min(block_rows, source.rows())).prepare(source);}
  parallel_for(tasks, threads, [&](Index task, int thread) {
    Signals<T>& block = blocks[static_cast<std::size_t>(thread)];
    const Index end = std::min(source.rows(), (task + 1) * task_rows);
    for (Index first = task * task_rows; first < end; first += block_rows) {
      block.load(source, {first, std::min(block_rows, end - first)});
      visit(first, block);
    }
  });
}

}  // namespace accrete::detail
