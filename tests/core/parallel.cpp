#ifdef __linux__
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "support/fixtures.hpp"

TEST_CASE("the earliest exception leaves a parallel region", "[threads]") {
  const auto work = [](Index task, int) { detail::require(task < 3, "task ", task); };
  CHECK_THROWS_WITH(detail::parallel_for(9, 3, work), "task 3");
  CHECK_THROWS_WITH(detail::ordered_for(9, 3, work, [](Index, int) {}), "task 3");
}

TEST_CASE("tasks are committed in order, by the thread that computed them", "[threads]") {
  std::vector<Index> latest(3);
  std::vector<Index> committed;
  detail::ordered_for(
      20, 3, [&](Index task, int thread) { latest[thread] = task; },
      [&](Index, int thread) { committed.push_back(latest[thread]); });
  CHECK(committed == first_indices(20));
}

#ifdef __linux__
TEST_CASE("a forked child can use threads after its parent has") {
  const auto use_threads = [] {
    detail::parallel_for(9, detail::thread_count(2, 9), [](Index, int) {});
  };
  use_threads();
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    use_threads();
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}
#endif
