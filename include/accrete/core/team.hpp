#pragma once

// The processes that share a data set, and sums over them.

#include <algorithm>
#include <exception>
#include <memory>
#include <vector>

#include "accrete/core/error.hpp"
#include "accrete/core/function_ref.hpp"
#include "accrete/core/types.hpp"

namespace accrete {

/// Joins processes that each hold some of the rows. `io/mpi.hpp` has the one for MPI.
class Communicator {
 public:
  virtual ~Communicator() = default;
  virtual int rank() const = 0;
  virtual int size() const = 0;
  /// Replaces the values by their sums over all processes, the same bits on each.
  virtual void sum(double* values, Index count) const = 0;
};

/// The processes that share a data set; by default this one alone. Every member function but
/// `rank` and `size` must be called by all of them in step.
class Team {
 public:
  Team() = default;
  explicit Team(std::shared_ptr<const Communicator> link) : link_(std::move(link)) {
    // Alone, threads may each run a pass, and must not call a library that expects one thread.
    if (size() == 1) link_.reset();
  }

  int rank() const { return link_ ? link_->rank() : 0; }
  int size() const { return link_ ? link_->size() : 1; }

  void sum(double* values, Index count) const {
    if (link_) link_->sum(values, count);
  }
  double sum(double value) const {
    sum(&value, 1);
    return value;
  }
  bool any(bool flag) const { return sum(flag ? 1 : 0) > 0; }
  /// Whether every process has the same value.
  bool agree(Index value) const {
    return !any(sum(static_cast<double>(value)) != static_cast<double>(value * size()));
  }

  /// Every process's values, one process after the other.
  std::vector<double> gather(const std::vector<double>& mine) const {
    if (!link_) return mine;
    const auto [before, total] = place(static_cast<Index>(mine.size()));
    std::vector<double> all(static_cast<std::size_t>(total));
    std::copy(mine.begin(), mine.end(), all.begin() + before);
    sum(all.data(), total);
    return all;
  }

  struct Place {
    Index before = 0;  ///< items on lower ranks
    Index total = 0;
  };

  /// Where this process's `count` items stand among everyone's.
  Place place(Index count) const {
    if (!link_) return {0, count};
    Vector counts = Vector::Zero(size());
    counts[rank()] = static_cast<double>(count);
    sum(counts.data(), size());
    return {static_cast<Index>(counts.head(rank()).sum()), static_cast<Index>(counts.sum())};
  }

  /// Runs local work. If it throws anywhere it throws everywhere, so that nobody is left waiting.
  void together(detail::FunctionRef<void()> work) const {
    if (!link_) return work();
    std::exception_ptr failure;
    std::string message;
    try {
      work();
    } catch (const std::exception& error) {
      failure = std::current_exception();
      message = error.what();
    } catch (...) {
      failure = std::current_exception();
    }
    if (!any(failure != nullptr)) return;
    if (failure) message = detail::concat("on rank ", rank(), ": ", message, ". ");
    const std::vector<double> letters = gather({message.begin(), message.end()});
    if (failure) std::rethrow_exception(failure);
    throw Error(std::string(letters.begin(), letters.end() - 2));
  }

 private:
  std::shared_ptr<const Communicator> link_;
};

}  // namespace accrete
