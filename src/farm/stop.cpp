#include "bmrfmi/farm/stop.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace bmrfmi {
namespace {

std::atomic<int> received_signal = 0;
std::atomic<bool> exits_at_once = false;
auto stop_time = std::chrono::steady_clock::time_point::max();

void on_stop_signal(int signal) {
  received_signal = signal;
  if (!exits_at_once) return;
  constexpr std::string_view text = "Warning: stopped by a signal before any work was done.\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, text.data(), text.size());
  ::_exit(stopped_status);
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = on_stop_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGTERM, SIGINT, SIGUSR1}) sigaction(signal, &action, nullptr);
  // A file size limit should fail the write, with a message, instead of killing the job.
  std::signal(SIGXFSZ, SIG_IGN);
}

void set_exit_on_stop_signal(bool is_at_once) {
  exits_at_once = is_at_once;
}

void stop_at(std::chrono::steady_clock::time_point deadline) {
  stop_time = deadline;
}

std::optional<std::string> stop_signal() {
  if (received_signal == SIGTERM) return "SIGTERM";
  if (received_signal == SIGINT) return "SIGINT";
  if (received_signal == SIGUSR1) return "SIGUSR1";
  return std::nullopt;
}

std::optional<std::string> stop_reason() {
  return std::chrono::steady_clock::now() >= stop_time ? "--max-time" : stop_signal();
}

}  // namespace bmrfmi
