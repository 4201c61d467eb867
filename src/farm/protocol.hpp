// What rank 0 and the workers say to each other.
#pragma once

#include <exception>
#include <string>

#include "bmrfmi/farm/job.hpp"

namespace bmrfmi {

enum Tag : int {
  // From rank 0. start_job carries a JobStart, and a broadcast of the context follows it.
  start_job,
  run_task,
  end_job,
  dismissed,
  // From a worker.
  task_done,
  stop_requested,
};

struct JobStart {
  std::string name;
  int threads = 0;

  BMRFMI_FIELDS(name, threads)
};

struct TaskOutcome {
  enum class Status { done, bad_input, failed };

  TaskKey key;
  Status status = Status::done;
  /// The result, or the error's message.
  Bytes bytes;

  BMRFMI_FIELDS(key, status, bytes)
};

}  // namespace bmrfmi
