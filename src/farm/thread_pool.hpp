#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "farm/protocol.hpp"

namespace bmrfmi {

/// One rank's compute threads. An exception in a task becomes that task's outcome.
class ThreadPool {
 public:
  ThreadPool(int threads, TaskFunction function);

  void submit(TaskKey key);
  /// The finished tasks; waits up to `patience` for the first.
  std::vector<TaskOutcome> collect(std::chrono::microseconds patience);

 private:
  void work(const std::stop_token& token);

  TaskFunction function_;
  std::mutex mutex_;
  std::condition_variable_any has_task_;
  std::condition_variable has_outcome_;
  std::deque<TaskKey> tasks_;
  std::vector<TaskOutcome> outcomes_;
  // Last, so that the threads end before what they use.
  std::vector<std::jthread> threads_;
};

/// How long to sleep between looks at MPI: briefly while messages flow, longer as it stays quiet.
class Backoff {
 public:
  std::chrono::microseconds next(bool was_busy) {
    pause_ = was_busy ? shortest : std::min(2 * pause_, longest);
    return pause_;
  }

 private:
  static constexpr std::chrono::microseconds shortest{100};
  static constexpr std::chrono::microseconds longest{8000};
  std::chrono::microseconds pause_ = shortest;
};

}  // namespace bmrfmi
