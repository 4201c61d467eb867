// Rank 0's side of the farm. The calling thread only dispatches; a pool computes beside it.
#include "bmrfmi/farm/farm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "bmrfmi/core/error.hpp"
#include "bmrfmi/farm/cluster.hpp"
#include "bmrfmi/farm/stop.hpp"
#include "farm/schedule.hpp"
#include "farm/thread_pool.hpp"

namespace bmrfmi {
namespace {

using Clock = std::chrono::steady_clock;

/// Each thread has a task in reserve, so that it never waits for a message.
constexpr int tasks_per_thread = 2;
/// How far the other threads may run ahead of a slow task.
constexpr std::size_t window_per_thread = 8;
/// From here on, sharing a core with a task would make the dispatcher late for everyone.
constexpr int cores_for_a_full_time_dispatcher = 128;

class Dispatcher {
 public:
  Dispatcher(Schedule& schedule, ThreadPool& pool, Cluster* cluster, const std::vector<int>& threads)
      : schedule_(schedule), pool_(pool), cluster_(cluster) {
    // Every thread of every rank gets its first task before any gets a second.
    for (int round = 0; round < tasks_per_thread; ++round) {
      for (std::size_t rank = 0; rank < threads.size(); ++rank) {
        free_places_.insert(free_places_.end(), threads[rank], static_cast<int>(rank));
      }
    }
  }

  /// Hands out tasks and takes in outcomes until none is out. After a failure or a stop request it only takes
  /// in, so no worker is left hanging.
  void run(const std::function<void()>& report) {
    do {
      unless_failed([&] {
        if (const auto reason = stop_reason()) stop(*reason);
        hand_out();
        report();
      });
    } while (wait_for_outcomes());
    unless_failed([&] { schedule_.save(); });
    if (error_) std::rethrow_exception(error_);
    if (!schedule_.is_finished()) throw Stopped(stopped_by_);
  }

 private:
  template <class Action>
  void unless_failed(Action action) {
    try {
      if (!error_) action();
    } catch (...) {
      error_ = std::current_exception();
    }
  }

  /// False if no task is out.
  bool wait_for_outcomes() {
    if (running_ == 0) return false;
    std::chrono::microseconds patience = std::chrono::milliseconds(100);
    if (cluster_ != nullptr) {
      const auto message = cluster_->receive();
      if (message && message->tag == stop_requested) stop(message->bytes);
      if (message && message->tag == task_done) take_in(message->rank, unpack<TaskOutcome>(message->bytes));
      patience = backoff_.next(message || cluster_->is_transferring());
      if (message) patience = {};
    }
    for (TaskOutcome& outcome : pool_.collect(patience)) take_in(0, std::move(outcome));
    return true;
  }

  void stop(const std::string& reason) {
    if (stopped_by_.empty()) stopped_by_ = reason;
  }

  void hand_out() {
    while (!free_places_.empty() && stopped_by_.empty()) {
      const auto key = schedule_.next_task();
      if (!key) return;
      const int rank = free_places_.front();
      free_places_.pop_front();
      ++running_;
      if (rank == 0) {
        pool_.submit(*key);
      } else {
        cluster_->send({rank, run_task, pack(*key)});
      }
    }
  }

  void take_in(int rank, TaskOutcome outcome) {
    --running_;
    free_places_.push_back(rank);
    unless_failed([&] {
      if (outcome.status == TaskOutcome::Status::bad_input) throw InputError(outcome.bytes);
      if (outcome.status == TaskOutcome::Status::failed) {
        throw std::runtime_error(fmt::format("a task failed on rank {}: {}", rank, outcome.bytes));
      }
      schedule_.accept(outcome.key, std::move(outcome.bytes));
    });
  }

  Schedule& schedule_;
  ThreadPool& pool_;
  Cluster* cluster_;
  std::deque<int> free_places_;
  std::size_t running_ = 0;
  Backoff backoff_;
  std::exception_ptr error_;
  std::string stopped_by_;
};

}  // namespace

Farm::Farm(int threads, Cluster* cluster)
    : cluster_(cluster),
      cores_(cluster != nullptr ? cluster->cores() : std::vector{available_cores()}),
      threads_(cores_) {
  if (threads > 0) {
    std::ranges::fill(threads_, threads);
  } else if (total_cores() >= cores_for_a_full_time_dispatcher) {
    --threads_[0];
  }
}

int Farm::total_cores() const {
  return std::accumulate(cores_.begin(), cores_.end(), 0);
}

int Farm::total_threads() const {
  return std::accumulate(threads_.begin(), threads_.end(), 0);
}

void Farm::run_job(const std::string& stage, std::vector<Series> series,
                   const std::function<Started(bool)>& start) {
  Schedule schedule(std::move(series), window_per_thread * total_threads());
  const auto start_time = Clock::now();
  bool has_reported_end = false;
  const auto report = [&] {
    if (std::exchange(has_reported_end, schedule.is_finished())) return;
    Progress progress = schedule.progress();
    progress.stage = stage;
    progress.seconds = std::chrono::duration<double>(Clock::now() - start_time).count();
    on_progress(progress);
  };
  report();
  if (schedule.is_finished()) return;

  Started job = start(ranks() > 1);
  for (int rank = 1; rank < ranks(); ++rank)
    cluster_->send({rank, start_job, pack(JobStart{job.name, threads_[rank]})});
  if (ranks() > 1) cluster_->broadcast(job.packed_context);
  Bytes().swap(job.packed_context);

  ThreadPool pool(threads_[0], job.make_function());
  Dispatcher(schedule, pool, cluster_, threads_).run(report);
  // After an exception the workers keep their job until the next one, or their dismissal, replaces it.
  for (int rank = 1; rank < ranks(); ++rank) cluster_->send({rank, end_job, {}});
}

}  // namespace bmrfmi
