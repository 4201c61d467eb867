// The other ranks' side of the farm.
#include <optional>

#include "bmrfmi/farm/cluster.hpp"
#include "bmrfmi/farm/farm.hpp"
#include "bmrfmi/farm/stop.hpp"
#include "farm/thread_pool.hpp"

namespace bmrfmi {
namespace {

/// A job that cannot be set up fails its tasks, which is how rank 0 hears of it.
TaskFunction receive_job(Cluster& cluster, const std::string& name) {
  Bytes context;
  cluster.broadcast(context);
  try {
    return find_job(name)(context);
  } catch (...) {
    return [error = std::current_exception()](TaskKey) -> Bytes { std::rethrow_exception(error); };
  }
}

}  // namespace

void serve(Cluster& cluster) {
  std::optional<ThreadPool> pool;
  Backoff backoff;
  bool has_passed_on_stop = false;
  while (true) {
    const auto message = cluster.receive();
    if (message && message->tag == dismissed) return;
    if (message && message->tag == end_job) pool.reset();
    if (message && message->tag == run_task) pool->submit(unpack<TaskKey>(message->bytes));
    if (message && message->tag == start_job) {
      const auto start = unpack<JobStart>(message->bytes);
      pool.emplace(start.threads, receive_job(cluster, start.name));
      has_passed_on_stop = false;
    }
    const auto pause = backoff.next(message || cluster.is_transferring());
    if (message) continue;
    if (!pool) {
      std::this_thread::sleep_for(pause);
      continue;
    }
    // Some launchers signal only the ranks on other nodes.
    if (const auto reason = stop_reason(); reason && !has_passed_on_stop) {
      cluster.send({0, stop_requested, *reason});
      has_passed_on_stop = true;
    }
    for (const TaskOutcome& outcome : pool->collect(pause)) cluster.send({0, task_done, pack(outcome)});
  }
}

void dismiss_workers(Cluster& cluster) {
  for (int rank = 1; rank < static_cast<int>(cluster.cores().size()); ++rank)
    cluster.send({rank, dismissed, {}});
}

}  // namespace bmrfmi
