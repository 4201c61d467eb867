#include "bmrfmi/farm/stop.hpp"

#include <atomic>
#include <csignal>

namespace bmrfmi {
namespace {

std::atomic<int> received_signal = 0;
auto stop_time = std::chrono::steady_clock::time_point::max();

}  // namespace

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { received_signal = signal; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGTERM, SIGINT, SIGUSR1}) sigaction(signal, &action, nullptr);
  // A file size limit should fail the write, with a message, instead of killing the job.
  std::signal(SIGXFSZ, SIG_IGN);
}

void stop_at(std::chrono::steady_clock::time_point deadline) {
  stop_time = deadline;
}

std::optional<std::string> stop_reason() {
  if (received_signal == SIGTERM) return "SIGTERM";
  if (received_signal == SIGINT) return "SIGINT";
  if (received_signal == SIGUSR1) return "SIGUSR1";
  if (std::chrono::steady_clock::now() >= stop_time) return "--max-time";
  return std::nullopt;
}

}  // namespace bmrfmi
