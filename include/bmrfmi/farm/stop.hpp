// Stop requests. The farm notices one, lets the running tasks finish, and throws Stopped.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace bmrfmi {

/// Turns SIGTERM, SIGINT and SIGUSR1 into stop requests. Call it first: a signal can come while MPI starts.
void catch_stop_signals();

void stop_at(std::chrono::steady_clock::time_point deadline);

/// What asked this process to stop, if anything has.
std::optional<std::string> stop_reason();

}  // namespace bmrfmi
